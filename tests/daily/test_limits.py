"""What is past a limit is refused at once and in little memory; what is below one costs in proportion."""

import gzip
import json
import os
import subprocess
import sys
import tracemalloc
from importlib import import_module
from pathlib import Path

import pytest

import heurx
import heurx_stats

BILLION = 10**9
TSPLIB = "DIMENSION: {}\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"
MATRIX = "DIMENSION: {}\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: UPPER_ROW\nEDGE_WEIGHT_SECTION\n"
PROBEN1 = (
    "bool_in=0\nreal_in={}\nbool_out=1\nreal_out=0\n"
    "training_examples={}\nvalidation_examples=0\ntest_examples=0\n"
)
STUDY = 'problem = "tsp"\ninstances = ["{}"]\nseeds = {}\n[algorithms.sa]\n'
FILES = {
    "cities": TSPLIB.format(BILLION) + "1 0 0\n",
    "matrix": MATRIX.format(BILLION) + "1 2 3\n",
    "empty-matrix": MATRIX.format(20_000) + "1 2 3\n",
    "items": f"{BILLION} 50\n10 4\n3 6\n",
    "constraints": f"1\n{BILLION} {BILLION} 0\n10 4\n3 6\n",
    "rows": PROBEN1.format(1, BILLION) + "0.5 1\n",
    "columns": PROBEN1.format(BILLION, 1) + "0.5 1\n",
    "seeds": STUDY.format("uniform:9", BILLION),
    "instances": STUDY.format(f"uniform:9,seed={{1..{BILLION}}}", 1),
    "runs": STUDY.format("uniform:9,seed={1..1000}", 10**6),
}
REFUSALS = {
    "compose --problem tsp --instance cities": "1,000,000,000 cities",
    "compose --problem tsp --instance matrix": "20,000",
    "compose --problem tsp --instance empty-matrix": "3 weights",
    "compose --problem tsp --instance packed.gz": "256 MiB",
    f"compose --problem tsp --instance uniform:{BILLION}": "10,000,000",
    f"compose --problem tsp --search ga --set search.population={BILLION}": "population",
    "compose --problem knapsack --instance items": "items",
    "compose --problem knapsack --instance constraints": "constraints",
    f"compose --problem knapsack --instance uncorrelated:{BILLION}": "5,000,000",
    "compose --problem mlp-training --instance rows": "1,000,000,000 examples",
    "compose --problem mlp-training --instance columns": "1,000,000,001",
    f"compose --problem mlp-training --set problem.hidden={BILLION}": "the limit is 1,000,000",
    "study run seeds --dry-run": "2,000,000",
    "study run instances --dry-run": "100,000",
    "study run runs --dry-run": "2,000,000",
}
UNDER_A_CAP = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from click.testing import CliRunner
from heurx.cli.main import heurx
done = [CliRunner().invoke(heurx, line, catch_exceptions=False) for line in sys.argv[1:]]
print(json.dumps([(one.exit_code, one.stderr) for one in done]))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")
def test_a_billion_of_anything_is_refused_under_a_cap_of_1_gb():
    for name, text in FILES.items():
        Path(name).write_text(text)
    Path("packed.gz").write_bytes(gzip.compress(b"0" * 2**20) * 2000)
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "HEURX_INTERPRET": "1"}
    output = subprocess.check_output([sys.executable, "-c", UNDER_A_CAP, *REFUSALS], env=environment)
    for (line, cause), (code, message) in zip(REFUSALS.items(), json.loads(output), strict=True):
        assert code == 2 and cause in message and "Fix: " in message, (line, message)


@pytest.mark.parametrize(
    ("subject", "module", "name"),
    [
        ("Cells in a table", "heurx.files.grid", "MAX_CELLS"),
        ("Values in a solution", "heurx.encodings.spaces", "MOST_VALUES"),
        ("Cities as coordinates", "heurx_tsp.reading.limits", "MAX_CITIES"),
        ("Cities as a matrix", "heurx_tsp.reading.limits", "MAX_MATRIX_CITIES"),
        ("Cities in a list of roads", "heurx.files.edge_lists", "MAX_PLACES"),
        ("Items", "heurx_knapsack.items", "MAX_ITEMS"),
        ("Constraints", "heurx_knapsack.items", "MAX_CONSTRAINTS"),
        ("Items times constraints", "heurx_knapsack.items", "MAX_WEIGHTS"),
        ("Weights", "heurx_mlp_training.limits", "MAX_WEIGHTS"),
        ("Layers", "heurx_mlp_training.limits", "MAX_LAYERS"),
        ("Classes", "heurx_mlp_training.limits", "MAX_CLASSES"),
        ("Rows times units", "heurx_mlp_training.limits", "MAX_CELLS"),
        ("Runs", "heurx_study.limits", "MAX_RUNS"),
        ("Instances", "heurx_study.limits", "MAX_INSTANCES"),
        ("Variants", "heurx_study.limits", "MAX_VARIANTS"),
        ("Characters in a study file", "heurx_study.limits", "MAX_CHARACTERS"),
        ("Algorithms", "heurx_stats.inputs.screening", "MAX_ALGORITHMS"),
        ("Rows of working", "heurx_stats.output.working", "MAX_ROWS"),
    ],
)
def test_the_manual_states_the_limits_that_are_enforced(subject, module, name):
    page = (Path(__file__).parents[2] / "docs/limits.md").read_text("utf-8")
    assert f"| {subject} | {getattr(import_module(module), name):,} |" in page


def lines(count, pattern):
    return "".join(pattern.format(i + 1, 7919 * i % 10007, 1 + 613 * i % 997, i % 2) for i in range(count))


def loading(problem):
    return lambda path: heurx.compose(problem, instance=path)


def cost_of(read, text):
    """Peak bytes, and calls of functions, which unlike seconds are the same on a busy machine."""
    Path("data.txt").write_text(text)
    calls = 0

    def count(*_):
        nonlocal calls
        calls += 1

    tracemalloc.start()
    sys.setprofile(count)
    try:
        read("data.txt")
        return tracemalloc.get_traced_memory()[1], calls
    finally:
        sys.setprofile(None)
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("read", "make"),
    [
        (loading("tsp"), lambda n: TSPLIB.format(n) + lines(n, "{} {} {}\n")),
        (loading("tsp"), lambda n: "id;x;y\n" + lines(n, "{};{},5;{}\n")),
        (loading("knapsack"), lambda n: f"{n} 5000\n" + lines(n, "{1} {2}\n")),
        (loading("knapsack"), lambda n: "capacity,5000\nprofit,weight\n" + lines(n, "{1},{2}\n")),
        (loading("mlp-training"), lambda n: "a,b,class\n" + lines(n, "{1},{2},c{3}\n")),
        (loading("mlp-training"), lambda n: PROBEN1.format(2, n) + lines(n, "{1} {2} {3}\n")),
        (heurx_stats.compare, lambda n: "instance,sa,tabu\n" + lines(n, "i{},{},{}\n")),
    ],
    ids=["tsplib", "cities", "plain", "items", "training", "proben1", "results"],
)
def test_ten_times_the_rows_take_about_ten_times_the_work_and_memory(read, make):
    with heurx.interpreted():
        Path("data.txt").write_text(make(300))
        read("data.txt")
        usual, large = cost_of(read, make(300)), cost_of(read, make(3000))
    assert large[0] < 15 * usual[0] and large[1] < 15 * usual[1]
