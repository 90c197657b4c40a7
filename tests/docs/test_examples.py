"""Runs the examples of each page from top to bottom, in an empty folder, uncompiled and on tiny budgets.

`python` blocks share a namespace, and `sh` blocks run line by line. A block with title="NAME" is saved as
that file. `<!-- not run: REASON -->` on the line above a block leaves it out.
"""

import os
import re
import runpy
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import heurx
from heurx.cli.main import heurx as heurx_command

ROOT, HURRIED = Path(__file__).parents[2], Path(__file__).with_name("hurried")
BLOCK = re.compile(
    r"^(?P<skip><!-- not run: .+ -->\n)?```(?P<info>.*)\n(?P<code>(?s:.*?))^```$", re.MULTILINE
)
# Installing, testing and benchmarking have tests of their own.
ELSEWHERE = re.compile(
    r"(\w+=\S+ )*(pip|uv|git|pytest|ruff|mypy|dask|source|\.ci/|\. |python3? (-m|tests/|docs/))"
)


def examples(page):
    text = page.read_text("utf-8")
    for block in BLOCK.finditer(text):
        language, title = block["info"].partition(" ")[0], re.search(r'title="(.+)"', block["info"])
        if not block["skip"] and (title or language in ("python", "sh")):
            yield language, title and title[1], block["code"], text.count("\n", 0, block.start("code"))


def run_line(line):
    words = shlex.split(line, comments=True)
    if not words or ELSEWHERE.match(line.strip()):
        return
    words, target = (words[:-2], words[-1]) if words[-2:-1] == [">"] else (words, None)
    match words:
        case ["heurx", *arguments]:
            result = CliRunner().invoke(heurx_command, arguments, catch_exceptions=False)
            assert result.exit_code == 0, f"{line}\n{result.output}"
            if target:
                Path(target).write_text(result.stdout, "utf-8")
        case ["python", script]:
            runpy.run_path(script, run_name="__main__")
        case ["cd", folder]:
            os.chdir(folder)
        case ["cat", path]:
            Path(path).read_bytes()
        case ["cp", source, destination]:
            shutil.copy(source, destination)
        case _:
            pytest.fail(f"cannot run {line!r}; put <!-- not run: REASON --> above its block")


PAGES = [page for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]) if any(examples(page))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HEURX_INTERPRET", "1")
    # A study hands its path on to its workers, which so find the sitecustomize there.
    monkeypatch.setattr(sys, "path", [str(HURRIED), *sys.path])
    monkeypatch.setattr("heurx.checks.fixture._SECONDS_PER_CHECK", 0.05)
    hurried = runpy.run_path(str(HURRIED / "sitecustomize.py"))["hurried"]
    monkeypatch.setattr(heurx.Composition, "run", hurried(heurx.Composition.run))
    namespace = {"__name__": "__main__"}
    with heurx.interpreted():
        for language, title, code, line in examples(page):
            if title:
                Path(title).parent.mkdir(parents=True, exist_ok=True)
                Path(title).write_text(code, "utf-8")
            elif language == "python":
                exec(compile("\n" * line + code, page, "exec"), namespace)
            else:
                for command in code.replace("\\\n", " ").splitlines():
                    run_line(command)
