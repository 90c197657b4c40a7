"""What a third party does: installs the example plugin, or starts one with `heurx new-plugin`."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from click.testing import CliRunner
from uv import find_uv_bin

from heurx.cli.main import heurx as heurx_command
from heurx.scaffold.plugin_files import KINDS

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "docs/example-plugin"
QAP = ["compose", "--problem", "qap", "--search", "tabu", "--max-evaluations", "1000", "--json"]
STUDY = """
problem = "qap"
instances = ["two.dat"]
seeds = 2
budget = { max_evaluations = 50 }
algorithms = { tabu = { search = "tabu" } }
"""


class Environment:
    """A new environment that sees heurx in this one, and has only its own third-party plugins."""

    def __init__(self, folder):
        self.folder, self.python = folder, folder / "env/bin/python"
        self.uv("venv", "-p", sys.executable, folder / "env")
        (site,) = folder.glob("env/lib/*/site-packages")
        (site / "outer.pth").write_text(f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})")

    def uv(self, *arguments):
        subprocess.run([find_uv_bin(), "-q", *arguments], cwd=self.folder, check=True)

    def install(self, *requirements):
        self.uv("pip", "install", "--no-deps", "-p", self.python, *requirements)

    def run(self, *arguments, interpret=False, status=0):
        variables = os.environ | {"HEURX_INTERPRET": str(int(interpret))}
        command = [self.python, "-m", *arguments]
        done = subprocess.run(command, cwd=self.folder, env=variables, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr * bool(status)


def new_plugin(*arguments):
    return CliRunner().invoke(heurx_command, ["new-plugin", *map(str, arguments)])


def test_the_example_installs_works_and_uninstalls(tmp_path):
    environment = Environment(tmp_path)
    environment.install(shutil.copytree(EXAMPLE, tmp_path / "example"))
    assert len(json.loads(environment.run("heurx", *QAP))["solution"]) == 20
    environment.run("pytest", "-q", "example", interpret=True)

    (tmp_path / "two.dat").write_text("2  0 1 2 0  0 5 3 0")
    (tmp_path / "study.toml").write_text(STUDY)
    environment.run("heurx", "study", "run", "study.toml", "--output", "results", interpret=True)
    assert environment.run("heurx", "study", "export", "results", "--format", "csv").count(",11") >= 2

    environment.uv("pip", "uninstall", "-p", environment.python, "heurx-qap")
    assert "there is no problem 'qap'" in environment.run("heurx", *QAP, status=2)


def test_the_example_is_short():
    files = [EXAMPLE / "src/heurx_qap" / name for name in ("problem.py", "swap.py")]
    assert sum(len(file.read_text().splitlines()) for file in files) < 150


def test_new_plugins_install_pass_their_tests_and_take_edits(tmp_path):
    environment = Environment(tmp_path)
    for role in KINDS:
        assert new_plugin(f"my-{role}", "--role", role, "--directory", tmp_path / "new" / role).exit_code == 0
    environment.install(
        "-e", tmp_path / "new/problem", *(f"new/{role}/" for role in KINDS if role != "problem")
    )
    # Compiling each role's test would take long; two compositions hold them all.
    environment.run("pytest", "-q", "new", interpret=True)
    mine = [
        "heurx",
        "compose",
        "--problem",
        "my-problem",
        "--max-evaluations",
        "2000",
        "--seed",
        "1",
        "--json",
    ]
    roles = (f"--{role}=my-{role}" for role in KINDS if role not in ("problem", "search"))
    assert json.loads(environment.run(*mine, "--search", "sa,tabu,ga", *roles))["feasible"]

    before = json.loads(environment.run(*mine, "--search", "my-search"))["objective"]
    source = tmp_path / "new/problem/src/heurx_my_problem/problem.py"
    source.write_text(source.read_text().replace("total = 0.0", "total = 1e6 + 0.0"))
    assert json.loads(environment.run(*mine, "--search", "my-search"))["objective"] > 1e6 > before


@pytest.mark.parametrize("name", ["My Plugin", "../up", "9lives", "a--b", "tsp", "sa", "auto", "x" * 99, ""])
def test_an_unusable_name_is_refused_and_nothing_is_written(name, tmp_path):
    result = new_plugin(name, "--directory", tmp_path)
    assert result.exit_code == 2 and re.search("cannot be called|belongs to", result.stderr)
    assert list(tmp_path.iterdir()) == []


def test_no_file_is_overwritten(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    result = new_plugin("jobs", "--directory", tmp_path)
    assert result.exit_code == 2 and "exists already" in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
