import re
import runpy
from pathlib import Path

import pytest

from heurx.plugins import installed

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]


def test_the_reference_is_up_to_date():
    for name, text in runpy.run_path(str(ROOT / "docs/reference/generate.py"))["pages"]().items():
        stored = (ROOT / "docs/reference" / name).read_text("utf-8")
        assert stored == text, "run: python docs/reference/generate.py"


def test_every_hook_is_documented():
    page = (ROOT / "docs/reference/hooks.md").read_text("utf-8")
    hooks = {name: hook for name, hook in vars(installed().manager.hook).items() if hook.has_spec()}
    assert "heurx_problems" in hooks
    assert [
        name for name, hook in hooks.items() if not hook.spec.function.__doc__ or f"## {name}\n" not in page
    ] == []


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


@pytest.mark.parametrize("name", ["components.md", "hooks.md", "parts.md"])
def test_no_entry_of_the_reference_is_blank(name):
    assert re.findall(r".*\| +\|$", (ROOT / "docs/reference" / name).read_text("utf-8"), re.MULTILINE) == []
