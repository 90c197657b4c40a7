"""Users' own cost functions: speed beside simanneal and DEAP, and at each step of the tutorial."""

import contextlib
import io
import re
import tempfile
from pathlib import Path
from statistics import median

import heurx
from harness import peer, table
from peers.plain_functions import linear, tour_by_loop, tour_by_numpy

# The function, its encoding, heurx's as_list, whether the peer passes lists, and the peer's temperatures.
CASES = [
    (linear, heurx.Bits(100), False, False, (1.0, 0.01)),
    (tour_by_numpy, heurx.Permutation(50), False, False, (0.3, 0.01)),
    (tour_by_loop, heurx.Permutation(50), True, True, (0.3, 0.01)),
    (tour_by_loop, heurx.Permutation(50), False, False, (0.3, 0.01)),
]
PEERS = {"sa": ("simanneal", 100_000), "ga": ("deap", 20_000)}
REQUIREMENTS = ["simanneal==0.5.0", "deap==1.4.4", "numpy"]
REPEATS = 3


def contest(search, function, encoding, as_list, peer_lists, temperatures):
    (opponent, evaluations), name = PEERS[search], function.__name__
    problem = heurx.CostFunction(function, encoding, as_list=as_list)
    task = {"function": name, "size": encoding.size, "encoding": encoding.name}
    task |= {
        "peer": opponent,
        "evaluations": evaluations,
        "as_list": peer_lists,
        "temperatures": temperatures,
    }
    runs = [
        heurx.compose(problem, search).run(max_evaluations=evaluations, seed=seed) for seed in range(REPEATS)
    ]
    own = median(run.evaluations / (run.seconds.total - run.seconds.compile) for run in runs)
    theirs = median(peer("black_box", REQUIREMENTS, **task)["rate"] for _ in range(REPEATS))
    given = "list" if peer_lists else "array"
    return (
        f"`{search}` / {opponent}",
        f"`{name}`",
        given,
        f"{own:,.0f}",
        f"{theirs:,.0f}",
        f"{own / theirs:.1f}",
    )


def peers():
    header = ["Search / peer", "Function", "Argument", "heurx", "Peer", "Ratio"]
    table("Evaluations a second", header, (contest(search, *case) for search in PEERS for case in CASES))


def tutorial():
    page = (Path(__file__).parents[3] / "docs/tutorial.md").read_text("utf-8").partition("## 5.")[0]
    printed, namespace = io.StringIO(), {}
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        contextlib.redirect_stdout(printed),
    ):
        for title, code in re.findall(r'```python(?: title="(.*?)")?\n(.*?)```', page, re.DOTALL):
            Path(title).write_text(code) if title else exec(code, namespace)
    figures = re.findall(r"(\d+) at ([\d,]+)", printed.getvalue())
    steps = re.findall(r"^## (.*)", page, re.MULTILINE)
    rows = ((step, rate, cut) for step, (cut, rate) in zip(steps, figures, strict=True))
    table("The tutorial", ["Step", "Evaluations a second", "Cut after 1 s"], rows)


PARTS = {"peers": peers, "tutorial": tutorial}
