import json

import pytest
from click.testing import CliRunner

import heurx
from heurx.cli.main import heurx as command

SOURCE = """
from pathlib import Path

import heurx

Path(__file__).with_name("imported").touch()
ONES = heurx.CostFunction(lambda x: x.sum() + 1, heurx.Bits(8))


def sized(source):
    return heurx.CostFunction(sum, heurx.Bits(int(source or 3)), maximize=True)


@heurx.component
class Sized:
    size: int = heurx.option(4, "Bits.")

    def load(self, source):
        return sized(self.size)


def cost(x):
    return x.sum()
"""
QUICK = ["--search", "sa", "--max-evaluations", "500", "--seed", "1", "--json", "-q"]


@pytest.fixture
def own(tmp_path):
    (tmp_path / "my problem.py").write_text(SOURCE)
    return tmp_path / "my problem.py"


def heurx_command(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)))


@pytest.mark.parametrize(
    ("name", "more", "objective"),
    [
        ("ONES", [], 1),
        ("sized", [], 3),
        ("sized", ["--instance", "5"], 5),
        ("Sized", ["--set", "problem.size=6"], 6),
    ],
)
def test_an_instance_a_loader_and_a_problem_class_all_run(own, name, more, objective):
    result = heurx_command("compose", "--problem", f"{own}:{name}", *more, *QUICK)
    assert json.loads(result.stdout)["objective"] == objective


def test_an_edit_takes_effect_at_once(own):
    before = heurx.compose(f"{own}:ONES", "sa").run(max_evaluations=500, seed=1).objective
    own.write_text(SOURCE.replace("+ 1", "+ 2"))
    assert (before, heurx.compose(f"{own}:ONES", "sa").run(max_evaluations=500, seed=1).objective) == (1, 2)


def test_replay_never_imports_a_file_that_a_run_names(own, monkeypatch):
    monkeypatch.chdir(own.parent)
    heurx_command("compose", "--problem", f"{own}:ONES", "--output", "run.json", *QUICK)
    own.with_name("imported").unlink()
    refused = heurx_command("replay", "run.json")
    assert refused.exit_code == 2 and "--problem" in refused.stderr
    assert not own.with_name("imported").exists()
    assert heurx_command("replay", "run.json", "--problem", f"{own}:ONES").exit_code == 0


@pytest.mark.parametrize(
    ("suffix", "source", "message"),
    [
        ("", SOURCE, "needs a name"),
        (":ONE", SOURCE, "did you mean 'ONES'"),
        (":Path", "Path = 3", "is a int, not a problem"),
        (":cost", SOURCE, "heurx.CostFunction"),
        (":x", "a = 1\nb = c", "line 2: NameError"),
        (":x", "def (", "SyntaxError"),
        ("-missing.py:x", SOURCE, "there is no file"),
    ],
)
def test_mistakes_are_named_without_a_traceback(own, suffix, source, message):
    own.write_text(source)
    result = heurx_command("compose", "--problem", f"{own}{suffix}", *QUICK)
    assert result.exit_code == 2 and message in result.stderr


def test_a_function_with_no_file_compiles_as_in_a_notebook():
    for wanted in (0, 1):
        cell = {"heurx": heurx, "__name__": "__main__"}
        exec(f"@heurx.helper\ndef cost(x):\n    return abs(x[0] - {wanted})", cell)
        result = heurx.minimize(
            cell["cost"], heurx.Bits(1), "hill-climbing", neighbourhood="flip", max_evaluations=9
        )
        assert result.solution == [wanted]
