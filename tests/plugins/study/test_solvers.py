import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import heurx
from heurx_study import Study, count_runs, import_results, run_study, tune
from study_support import outcomes, saved, toy_study, wait_until

# The toy problem's best order has the largest number first.
SOLVER = """
import json, os, subprocess, sys, time
path, seed, manner = sys.argv[1:]
numbers = [int(word) for word in open(path).read().split()]
order = sorted(range(len(numbers)), key=lambda index: -numbers[index])
cost = sum((place + 1) * numbers[index] for place, index in enumerate(order))
print("a log line", os.environ.get("PYTHONPATH"), file=sys.stderr)
print("a log line")
if manner == "hangs":
    open("child", "w").write(str(subprocess.Popen(["sleep", "999"], start_new_session=True).pid))
    time.sleep(999)
if manner == "fails":
    sys.exit("no licence")
answers = {"honest": {"objective": cost, "solution": order}, "brief": cost, "nan": float("nan")}
answers |= {"lies": {"objective": cost - 1, "solution": order}, "invalid": {"solution": [0] * len(order)}}
print(json.dumps(answers.get(manner, "rubbish")), end="\\r\\n\\n")
"""
NAME = """a b"c' ; touch gone $(x) {seed}.txt"""


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my solver.py").write_text(SOLVER)
    Path(NAME).write_text("5 30 7")
    return f"{shlex.quote(sys.executable)} -S 'my solver.py' {{instance}} {{seed}} {{manner}}"


def outside(options, **changes):
    algorithms = {"mine": {"solver": "mine", "options": options}}
    return toy_study(**{"instances": [NAME], "seeds": 1, "algorithms": algorithms} | changes)


def test_a_solver_that_lies_hangs_prints_rubbish_or_is_missing_is_recorded_as_such(command, cli):
    expected = {
        "honest": ("done", ""),
        "brief": ("done", ""),
        "lies": ("failed", "claims 58, but its solution has the objective 59"),
        "invalid": ("failed", "solution is not valid"),
        "rubbish": ("failed", "gave no result, but '\"rubbish\"'"),
        "nan": ("failed", "gave no result"),
        "fails": ("failed", "no licence"),
        "hangs": ("hung", "still running after 3 s"),
        "absent": ("failed", "no-such-program is missing"),
        "unloadable": ("failed", "there is no file"),
    }
    study = outside({"mine.manner": list(expected)[:-2]}, timeout=3)
    study["algorithms"] |= {name: {"solver": name} for name in ("absent", "unloadable")}
    solvers = f"mine={command}", "absent=no-such-program {instance}", "unloadable=f.py:solve"
    arguments = ["study", "run", saved(study, Path("s.toml")), "--output", "out", "--workers", 1]
    printed = cli(*arguments, *(word for each in solvers for word in ("--solver", each))).stdout
    assert "whose solution heurx recomputed" in printed and "taken on trust" in printed
    with Study("out") as done:
        runs = done.runs()
        assert done.result(runs[0]).solution == [1, 2, 0]
    assert [run.objective for run in runs[:2]] == [30 + 2 * 7 + 3 * 5] * 2
    for run, (status, reason) in zip(runs, expected.values(), strict=True):
        assert run.status == status and reason in (run.error or ""), run
    assert "site-packages" not in runs[6].error, "the solver got the study's own path"
    child = int(Path("child").read_text())
    wait_until(lambda: not psutil.pid_exists(child) or psutil.Process(child).status() == "zombie")
    assert "the outside solver mine" in cli("study", "replay", "out", runs[0].id, status=2).stderr
    assert "overwritten" in cli("study", "export", "out", "--output", "my solver.py", status=2).stderr


def test_runs_are_kept_until_the_solver_changes(command):
    study = outside({"solver.manner": "honest"})
    run_study(study, "out", solvers={"mine": command}, workers=1).close()
    assert count_runs(study, "out", solvers={"mine": command}).stored == 1
    Path("my solver.py").write_text(SOLVER + "# edited")
    assert count_runs(study, "out", solvers={"mine": command}).stored == 0


@pytest.mark.parametrize(
    ("options", "solvers", "message"),
    [
        ({}, {}, "a study file never runs code"),
        ({}, {"mine": "a", "other": "b"}, "no algorithm uses the solver 'other'"),
        ({}, {"mine": "a {time_limit}"}, "add time_limit to the budget"),
        ({}, {"mine": lambda path, depth: 0}, 'set the option "solver.depth"'),
        ({"solver.dept": 1}, {"mine": "a --depth={depth}"}, "did you mean 'depth'"),
        ({"cooling.rate": 1}, {"mine": "a"}, "an outside solver has no cooling.rate"),
        ({"solver.program": "rm"}, {"mine": "{program}"}, "no fixed program"),
        ({}, {"mine": "a 'b"}, "close every quote"),
    ],
)
def test_mistakes_stop_the_study_before_it_starts(command, options, solvers, message):
    with pytest.raises(heurx.InputError, match=re.escape(message)):
        count_runs(outside(options), solvers=solvers)


@pytest.mark.parametrize(("slope", "advice"), [(1, "Use the winner"), (-1, "Keep the start")])
def test_a_functions_parameters_are_tuned_and_a_winner_that_fails_when_unseen_is_dropped(
    tmp_path, slope, advice
):
    choosing = {f"random:{size}" for size in (6, 10, 13)}

    def solve(source, seed, data, width=3, style="a"):
        return (
            1000
            + data.encoding.size
            + (1 if source in choosing else slope) * (abs(width - 60) + (style == "a"))
        )

    tuning = {"trials": 15, "ranges": {"solver.width": [1, 100]}}
    study = outside(
        {"solver.width": 1, "solver.style": ["a", "b"]}, instances=["random:{5..14}"], tuning=tuning
    )
    tuned = tune(study, tmp_path, solvers={"mine": solve}, workers=1)
    winner = tuned.winners["mine"]
    assert winner.advice.startswith(advice)
    width = winner.configuration["options"]["solver.width"]
    assert abs(width - 60) < 30 if slope == 1 else width == 1
    assert f'"solver.width" = {width}' in tuned.file.read_text()


def test_imported_results_are_marked_compared_and_outlive_a_resume(tmp_path, cli):
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text(f"1 2 {ord(name)}")
    study, out = toy_study(instances=[tmp_path / "*.txt"]), tmp_path / "out"
    run_study(study, out, workers=1).close()
    (file := tmp_path / "theirs.csv").write_text(
        "Instance;Algorithm;Seed;Objective\nA.TXT;x;1;200,5\nb;x;1;300\nelsewhere/b.txt;x;2;\n"
    )
    assert "imported 3 new" in cli("study", "import", out, file).stdout
    before = outcomes(out)
    assert import_results(out, file) == 0
    run_study(study, out, workers=1).close()
    assert outcomes(out) == before
    rows = json.loads(cli("study", "export", out, "--format", "json").stdout)["runs"][4:]
    assert [(row["instance"], row["objective"], row["status"], row["origin"]) for row in rows] == [
        ("a", 200.5, "done", "imported"),
        ("b", 300, "done", "imported"),
        ("b", None, "failed", "imported"),
    ]
    assert json.loads(cli("compare", out, "--json", "--incomplete=drop").stdout)["ranking"] == ["unruly", "x"]
    assert "The results of x are imported" in Path(cli("report", out).stdout.strip()).read_text()
    good = {"instance": ["a", "b"], "algorithm": ["y", "y"], "seed": [1, 1], "objective": [1, 2]}
    faults = {"instance": (["a", "c"], "no instance called 'c'"), "algorithm": (["y", "unruly"], "itself")}
    faults |= {"seconds": ([1, -1], "cannot take"), "objective": ([1, "many"], "many")}
    for column, (cells, message) in [*faults.items(), ("instance", (["a", "a"], "the seed 1"))]:
        with pytest.raises(heurx.InputError, match=message):
            import_results(out, good | {column: cells})
    assert outcomes(out) == before
    (tmp_path / "b.txt").write_text("4 5 6")
    with run_study(study, out, workers=1) as changed:
        assert [run.instance for run in changed.runs() if run.variant == "x"] == ["a"]


def test_auto_meets_or_tools_through_to_the_report(tmp_path, peer_python, cli):
    page = (Path(__file__).parents[3] / "docs" / "solvers.md").read_text()
    (script := tmp_path / "ortools_tsp.py").write_text(re.search(r'tsp.py"\n(.*?)```', page, re.DOTALL)[1])
    for side in 3, 4:
        # Points on the edge of a square, whose perimeter is the shortest tour.
        points = [(x, y) for x in range(side) for y in range(side) if {x, y} & {0, side - 1}]
        lines = [f"{number} {10 * x} {10 * y}" for number, (x, y) in enumerate(points, 1)]
        head = f"NAME: s{side}\nDIMENSION: {len(points)}\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n"
        (tmp_path / f"s {side}.tsp").write_text(head + "\n".join(lines) + "\nEOF\n")
    study = toy_study(problem="tsp", instances=[tmp_path / "*.tsp"], seeds=1)
    study |= {
        "budget": {"max_evaluations": 2000},
        "algorithms": {"auto": {}, "ortools": {"solver": "ortools"}},
    }
    solvers = {"ortools": [peer_python, script, "{instance}", "0.3"]}
    with run_study(study, tmp_path / "out", solvers=solvers, workers=1) as done:
        assert [run.objective for run in done.runs()] == [80, 80, 120, 120]
    report = Path(cli("report", tmp_path / "out").stdout.strip()).read_text()
    assert "the outside solver ortools, whose solution heurx recomputed" in report


@pytest.mark.parametrize("negated", [False, True])
def test_iohinspector_reads_the_export(tmp_path, peer_python, cli, negated):
    with run_study(
        toy_study({"search.sloth": [0, 0.5], "problem.negated": negated}), tmp_path, workers=1
    ) as study:
        expected = sorted([run.variant, run.instance, run.objective, run.evaluations] for run in study.runs())
    cli("study", "export", tmp_path, "--format", "ioh")
    assert "not empty" in cli("study", "export", tmp_path, "--format", "ioh", status=2).stderr
    script = """
import json, sys, iohinspector
manager = iohinspector.DataManager()
manager.add_folder(sys.argv[1])
runs = manager.load(monotonic=False, include_meta_data=True).partition_by("data_id")
assert all(run["raw_y"][-1] == run["best_y"][0] for run in runs)
columns = "algorithm_name", "function_name", "raw_y", "evaluations"
print(json.dumps(sorted(run.select(columns).row(-1) for run in runs)))
"""
    assert (
        json.loads(subprocess.check_output([peer_python, "-I", "-c", script, tmp_path / "ioh"])) == expected
    )
