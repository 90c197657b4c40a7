"""A study of a problem in a local file."""

import shutil
import socket
import sqlite3
from pathlib import Path, PureWindowsPath

import pytest

import heurx
from heurx_study import Study, count_runs, run_study, tune
from heurx_study.store import database, lease
from study_support import saved, toy_study
from support import AssignmentInstance

PARTITION = Path(__file__).parents[2] / "project" / "released" / "0.1.0" / "partition.py"
STUDY = {"instances": ["*.txt"], "seeds": 1, "budget": {"max_evaluations": 300}, "algorithms": {"sa": {}}}
LOADERS = {
    "closure": PARTITION.read_text(),
    "a neighbour's global": """
import heurx, numpy as np, shared
def partition(source):
    shared.numbers = np.loadtxt(source)
    return heurx.CostFunction(shared.cost, heurx.Bits(4))""",
    "read at each call, with noise from an unseeded generator": """
import heurx, numpy as np
noise = np.random.default_rng()
def partition(source):
    cost = lambda x: abs(np.loadtxt(source) @ (2 * x - 1)) + 0 * noise.random()
    return heurx.CostFunction(cost, heurx.Bits(4))
""",
}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "even.txt").write_text("1 2 3 4")
    (tmp_path / "odd.txt").write_text("1 1 1 1000")
    (tmp_path / "shared.py").write_text("def cost(x):\n    return abs(numbers @ (2 * x - 1))\n")
    shutil.copy(PARTITION, tmp_path / "p.py")
    saved(STUDY, tmp_path / "study.toml")
    return tmp_path


def launch(folder):
    """The objectives, and how many runs were made."""
    tallies, problem = [], f"{folder / 'p.py'}:partition"
    with run_study(
        folder / "study.toml", folder / "out", problem=problem, workers=1, observer=tallies.append
    ) as study:
        assert not study.findings
        return [run.objective for run in study.runs()], tallies[-1].made


@pytest.mark.parametrize("loader", LOADERS)
def test_each_file_gets_its_own_result_and_an_edit_makes_new_runs(folder, loader):
    (folder / "p.py").write_text(LOADERS[loader])
    assert launch(folder) == ([0, 997], 2)
    (folder / "odd.txt").write_text("1 1 1 2000")
    assert launch(folder) == ([0, 1997], 2 if "unseeded" in loader else 1)


def test_an_edit_to_a_module_that_is_imported_late_makes_new_runs(folder):
    (folder / "fee.py").write_text("FEE = 1")
    (folder / "p.py").write_text(
        PARTITION.read_text().replace("abs(", "fee() + abs(")
        + "def fee():\n    import fee\n    return fee.FEE"
    )
    assert [launch(folder), launch(folder)] == [([1, 998], 2), ([1, 998], 0)]
    (folder / "fee.py").write_text("FEE = 20")
    assert launch(folder) == ([20, 1017], 2)


def test_what_cannot_be_identified_is_run_again(folder):
    source = PARTITION.read_text().replace("abs(", "db.execute('SELECT 5').fetchone()[0] + abs(")
    (folder / "p.py").write_text(
        f"import sqlite3\ndb = sqlite3.connect(':memory:', check_same_thread=False)\n{source}"
    )
    with pytest.warns(UserWarning, match="uses a Connection"):
        assert launch(folder) == launch(folder) == ([5, 1002], 2)


def test_no_output_replaces_an_input(folder, cli):
    (folder / "p.py").write_text(LOADERS["a neighbour's global"])
    launch(folder)
    (folder / "link.html").symlink_to(folder / "odd.txt")
    inputs = {name: (folder / name).read_bytes() for name in ("study.toml", "p.py", "shared.py", "odd.txt")}
    for name in *inputs, "out/study.sqlite", "link.html":
        again = "study", "replay", folder / "out", 1, "--problem", f"{folder / 'p.py'}:partition"
        assert "overwrit" in cli(*again, "--output", folder / name, status=2).stderr
    assert "overwrit" in cli("compare", folder / "out", "--output", folder / "study.toml", status=2).stderr
    assert "overwrit" in cli("report", folder / "out", "--output", folder / "link.html", status=2).stderr
    (folder / "out" / "best.toml").symlink_to(folder / "study.toml")
    with pytest.raises(heurx.InputError, match="overwrit"):
        tune(folder / "study.toml", folder / "out", problem=f"{folder / 'p.py'}:partition")
    assert inputs == {name: (folder / name).read_bytes() for name in inputs}


def test_a_function_given_as_a_search_is_sent_to_the_right_place():
    with pytest.raises(heurx.InputError, match="--solver mine=FILE"):
        count_runs(toy_study(algorithms={"mine": {"search": "f.py:solve"}}))


def test_an_escape_in_a_name_is_exported_as_text(tmp_path, cli):
    run_study(toy_study(algorithms={"a\x1b[2J": {"search": "unruly"}}), tmp_path, workers=1).close()
    assert "a\\x1b[2J" in cli("study", "export", tmp_path).stdout


def test_a_store_needs_no_locks_and_no_shared_memory_and_resumes_on_another_node(tmp_path, monkeypatch):
    def without_locks(address, **options):
        if "unix-dotfile" not in address:
            error = sqlite3.OperationalError("disk I/O error")
            error.sqlite_errorname = "SQLITE_IOERR_LOCK"
            raise error
        return connect(address, **options)

    def look(tally):
        assert {file.name for file in out.iterdir()} == {"study.sqlite", "study.lease"}
        leases.append((out / "study.lease").read_text())
        Study(out).close()

    connect, out, leases = sqlite3.connect, tmp_path / "out", []
    monkeypatch.setattr(sqlite3, "connect", without_locks)
    monkeypatch.setattr(database, "_STALE_SECONDS", 0.1)
    monkeypatch.setattr(lease, "_EXPIRY_SECONDS", 1.5)
    run_study(toy_study(), out, workers=1, observer=look).close()
    elsewhere = leases[0].replace(socket.gethostname(), "another-node")
    assert elsewhere != leases[0]
    (out / "study.lease").write_text(elsewhere)
    (out / "study.sqlite.lock").mkdir()
    with run_study(toy_study(seeds=3), out, workers=1) as study:
        assert (len(study.runs()), study.set_aside()) == (6, 0)


def test_a_store_on_a_windows_share_has_an_address_that_sqlite_takes():
    assert database._uri_of(PureWindowsPath(r"\\server\share\a b")) == "file:////server/share/a%20b"
    assert database._uri_of(PureWindowsPath(r"C:\runs")) == "file:///C:/runs"


def test_a_problem_of_classes_with_a_move_of_its_own_is_known_by_its_data(folder):
    source = (Path(__file__).parents[2] / "support.py").read_text()
    (folder / "p.py").write_text(
        source + "def partition(file):\n    return AssignmentInstance(3, len(open(file).read()))"
    )
    assert launch(folder) == ([AssignmentInstance(3, seed).optimum for seed in (7, 10)], 2)
    assert launch(folder)[1] == 0
