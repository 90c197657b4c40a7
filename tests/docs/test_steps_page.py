"""The tables of docs/steps.md are real output. `python tests/docs/test_steps_page.py` writes them afresh."""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

import heurx
from heurx.cli.main import heurx as heurx_command

PAGE = Path(__file__).parents[2] / "docs/steps.md"
EXAMPLE = re.compile(r"```sh\n(heurx [^`]*)```\n\n```text\n([^`]*)```")


def table_of(command):
    with heurx.interpreted():
        done = CliRunner().invoke(heurx_command, shlex.split(command.replace("\\\n", ""))[1:])
    assert done.exit_code == 0, done.output
    return done.stdout.partition("\n\n")[0] + "\n"


@pytest.mark.parametrize("number", range(6))
def test_the_tables_are_real_output(number):
    command, table = EXAMPLE.findall(PAGE.read_text("utf-8"))[number]
    assert table_of(command) == table


if __name__ == "__main__":
    page = EXAMPLE.sub(lambda m: f"```sh\n{m[1]}```\n\n```text\n{table_of(m[1])}```", PAGE.read_text("utf-8"))
    PAGE.write_text(page, "utf-8")
