import json
import os
import shutil
import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner

from heurx.cli.main import heurx as command

TABU = ["compose", "--problem", "tsp", "--search", "tabu", "--instance", "uniform:100"]
SHORT = [*TABU, "--max-evaluations", "20000", "--seed", "1"]
HEURX = [sys.executable, "-m", "heurx"]


@pytest.fixture(autouse=True)
def in_a_folder_with_spaces(tmp_path, monkeypatch):
    (tmp_path / "meus dados").mkdir()
    monkeypatch.chdir(tmp_path / "meus dados")


def heurx(*arguments):
    return CliRunner().invoke(command, arguments, catch_exceptions=False)


def read(path):
    with open(path) as file:  # noqa: PTH123
        return file.read()


def test_json_has_the_documented_keys_and_the_run_file_adds_to_them():
    printed = json.loads(heurx(*SHORT, "--json", "--output", "run.json").stdout)
    keys = "objective feasible solution reference metrics seed iterations evaluations stop_reason composition"
    assert printed.keys() >= {*keys.split(), "environment"}
    assert printed["seconds"].keys() == {"compile", "load", "construct", "search", "to_best", "total"}
    assert sorted(printed["solution"]) == list(range(1, 101))
    stored = json.loads(read("run.json"))
    assert stored.items() >= printed.items() and stored["format_version"] == 1
    assert json.loads(heurx("replay", "run.json", "--json").stdout)["solution"] == printed["solution"]


def test_a_saved_solution_or_run_starts_another():
    first = json.loads(heurx(*SHORT, "--json", "--save-solution", "a.tour", "--output", "a.json").stdout)
    for start in ("a.tour", "a.json"):
        again = json.loads(heurx(*TABU, "--start", start, "--max-evaluations", "1", "--json").stdout)
        assert again["objective"] == first["objective"]


def test_the_summary_shows_the_gap_to_a_known_optimum(data):
    printed = heurx(*SHORT, "--instance", str(data / "tsplib/berlin52.tsp")).stdout
    assert "to the optimum, 7542" in printed and "max-evaluations" in printed


def test_a_config_file_gives_roles_and_options_which_flags_override(tmp_path):
    config = tmp_path / "best.toml"
    config.write_text(
        'problem = "tsp"\nsearch = "sa"\n[options]\n"search.window" = 20\n"search.return_after" = 9\n'
    )
    printed = heurx(
        "compose", *SHORT[3:], "--config", str(config), "--set", "search.window=25", "--json"
    ).stdout
    options = json.loads(printed)["composition"]["stages"][0]["search"][0]["options"]
    assert (options["window"], options["return_after"]) == (25, 9)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--instance", "absent.tsp"], "absent.tsp"),
        (["--instance", "bad.tsp"], "line 5"),
        (["--time-limit", "-1"], "--time-limit cannot be '-1'"),
        (["--max-evaluations", "many"], "--max-evaluations cannot be 'many'"),
        (["--set", "tabu-memory.tenure=-3"], "tabu-memory.tenure cannot be '-3'"),
        (["--set", "tenure"], "has no value"),
        (["--seed", "-1"], "seed cannot be -1"),
        (["--workers", "0"], "workers cannot be 0"),
        (["--start", "bad.tsp"], "bad.tsp"),
        (["--config", "bad.tsp"], "bad.tsp"),
        (["--save-solution", "."], "it is a folder"),
        (["--instance", "kept.json"], "would be overwritten"),
    ],
)
def test_bad_input_exits_with_2_and_leaves_the_output_whole(tmp_path, arguments, message):
    folder = tmp_path / "meus dados"
    (folder / "bad.tsp").write_text(
        "DIMENSION: 2\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 x 0\n"
    )
    (folder / "kept.json").write_text("precious")
    result = heurx(*SHORT, "--output", "kept.json", *arguments)
    assert (result.exit_code, result.stdout, read("kept.json")) == (2, "", "precious")
    assert message in result.stderr and "Fix: " in result.stderr


def test_describe_and_plugins():
    assert "reheat_after" in heurx("describe", "sa").stdout
    assert "did you mean 'tabu'" in heurx("describe", "tabo").stderr
    listed = json.loads(heurx("plugins", "--json").stdout)
    assert {"tsp", "sa", "metropolis"} <= {component["name"] for component in listed["components"]}
    assert listed["failed"] == listed["clashes"] == []


@pytest.mark.parametrize("arguments", [["--help"], ["plugins"], ["compose", "--help"]])
def test_help_and_the_plugin_list_import_nothing_heavy(arguments):
    done = subprocess.run(
        [HEURX[0], "-X", "importtime", *HEURX[1:], *arguments], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "click" in imported
    assert not imported & {"numba", "scipy", "numpy"}


def test_sigterm_still_writes_the_output_and_progress_is_plain_without_a_terminal():
    heurx(*SHORT)
    arguments = [*HEURX, *TABU, "--time-limit", "600", "--output", "run.json"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        line = next(line for line in process.stderr if "best" in line)
        process.send_signal(signal.SIGTERM)
        process.communicate()
    assert process.returncode == 0 and "\x1b" not in line
    assert json.loads(read("run.json"))["stop_reason"] == "interrupted"


def test_a_closed_pipe_loses_no_file_and_shows_no_traceback():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*HEURX, *SHORT, "--output", "run.json"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert b"Traceback" not in done.stderr and b"Exception" not in done.stderr
    assert json.loads(read("run.json"))["evaluations"] == 20000


def test_an_ascii_locale_copes_with_accents(tmp_path):
    (tmp_path / "cities.csv").write_text("name,x,y\nSão,0,0\nBelém,0,3\nŁódź,4,0\n", encoding="utf-8")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    arguments = [*HEURX, *SHORT, "--instance", tmp_path / "cities.csv", "--output", "run.json"]
    assert subprocess.run(arguments, env=os.environ | ascii_only, capture_output=True).returncode == 0
    stored = json.loads(read("run.json"))
    assert (stored["objective"], sorted(stored["solution"])) == (12, ["Belém", "São", "Łódź"])


@pytest.mark.skipif(not shutil.which("stty"), reason="there are no pseudo-terminals here")
def test_a_terminal_gets_a_live_bar():
    heurx(*SHORT)
    screen, terminal = os.openpty()
    arguments, shown = [*HEURX, *TABU, "--time-limit", "600"], b""
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "120"}
    with subprocess.Popen(arguments, stderr=terminal, stdout=subprocess.PIPE, env=environment) as process:
        os.close(terminal)
        while b"best" not in shown:
            shown += os.read(screen, 4096)
        process.send_signal(signal.SIGINT)
        printed = process.communicate()[0]
    os.close(screen)
    assert b"\x1b[" in shown and b"interrupted" in printed
