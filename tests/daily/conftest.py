import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import heurx
from heurx.cli.main import heurx as main


@pytest.fixture(autouse=True)
def in_a_folder_with_spaces(tmp_path, monkeypatch):
    (tmp_path / "meus dados").mkdir()
    monkeypatch.chdir(tmp_path / "meus dados")
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "docs/example-plugin/src")


@pytest.fixture
def command():
    """Runs `heurx` in this process, uncompiled. What would be a traceback is raised."""

    def run(*arguments):
        with heurx.interpreted():
            return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)

    return run


@pytest.fixture
def printed(command):
    """The JSON of a command that must succeed."""

    def run(*arguments):
        done = command(*arguments, "--json")
        assert done.exit_code == 0, done.stderr
        return json.loads(done.stdout)

    return run
