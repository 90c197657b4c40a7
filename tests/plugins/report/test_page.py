"""The written files, and the page in a real browser."""

import base64
import re
import shutil
from contextlib import contextmanager
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import heurx
from heurx_report import report
from heurx_report.command import command
from heurx_study import run_study

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def visit():
    """Opens a file, and lists every other request that it makes and every complaint of the browser."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on the PATH (Debian's package is chromium)")
    playwright = pytest.importorskip("playwright.sync_api")

    @contextmanager
    def visiting(path):
        page, events = browser.new_page(offline=True, viewport={"width": 1100, "height": 800}), []
        page.on("request", lambda request: request.url == path.as_uri() or events.append("request"))
        for kind in "console", "pageerror":
            page.on(kind, lambda about, kind=kind: events.append(f"{kind}: {about}"))
        page.on("dialog", lambda dialog: (events.append("dialog"), dialog.dismiss()))
        page.goto(path.as_uri())
        yield page, events
        page.close()

    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium, args=QUIET)
        yield visiting
        browser.close()


def test_the_browser_would_notice(visit, tmp_path):
    (path := tmp_path / "bad.html").write_text("<img src=missing.png><script>alert(1); nothing()</script>")
    with visit(path) as (page, events):
        assert page.evaluate("document.images[0].naturalWidth") == 0
    assert {event.partition(":")[0] for event in events} == {"request", "console", "pageerror", "dialog"}


def test_the_page_stands_alone_and_shows_no_error(visit, awkward_page, tmp_path):
    shutil.copy(awkward_page, alone := tmp_path / "alone.html")
    with visit(alone) as (page, events):
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
        assert len(widths) == 11
        assert all(widths)
        assert page.locator("h2").first.inner_text() == "Verdict"
        assert page.evaluate("[...document.links].every(link => document.querySelector(link.hash))")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert page.locator("script, u, i, b").count() == 0
        cells = set(page.locator("td").all_text_contents())
    assert {"<script>alert(1)</script>", "<script>alert(2)</script>", "=1+1", "$x$", "_a&b\\x07"} <= cells
    assert events == []


def test_names_stay_text_in_the_page_and_the_figures(awkward_page, awkward):
    html = awkward_page.read_text(encoding="utf-8")
    assert "<script" not in html
    assert "&lt;script&gt;alert(1)&lt;/script&gt;" in html
    assert "/home/someone" not in html
    files = {file.stem: file.read_bytes() for file in awkward_page.with_name("report-figures").glob("*.svg")}
    assert set(files.values()) == set(map(base64.b64decode, re.findall(r'src="[^"]*base64,([^"]+)"', html)))
    for name in "ranks", "gaps", "profiles", "cases":
        drawn = "\n".join(ElementTree.fromstring(files[name]).itertext())
        assert all(text.replace("\x07", "\\x07") in drawn for text in awkward)


@pytest.mark.filterwarnings("error")
def test_from_a_study_to_its_report(tmp_path, monkeypatch):
    monkeypatch.setenv("HEURX_INTERPRET", "1")
    study = {
        "problem": "tsp",
        "instances": ["uniform:8"],
        "seeds": 3,
        "budget": {"max_evaluations": 100},
        "algorithms": {"sa": {"search": "sa"}, "climb": {"search": "hill-climbing"}},
    }
    with heurx.interpreted():
        run_study(study, tmp_path, workers=1).close()
    stored = (tmp_path / "study.sqlite").read_bytes()
    answer = CliRunner().invoke(command, [str(tmp_path), "--figures", "pdf"], catch_exceptions=False)
    assert answer.stdout == f"{tmp_path / 'report.html'}\n"
    assert "6 runs of 2 algorithms on 1 instance" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert (tmp_path / "report-figures" / "convergence.pdf").read_bytes().startswith(b"%PDF")
    assert (tmp_path / "study.sqlite").read_bytes() == stored


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("best", [[0.0], [-5.0, -5.0]])
def test_flat_and_instant_runs_are_drawn(store, run, best):
    folder = store(lambda *_: run(best, seconds=0.0), ["p", "q"], ["a", "b"])
    page = report(folder, folder / "new" / "page.html", figures="none")
    assert page.read_text(encoding="utf-8").count("<img") == 9
    assert list(page.parent.iterdir()) == [page]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"output": "study.sqlite"}, "end its name in .html"),
        ({"figures": "gif"}, "figures cannot be 'gif'"),
        ({"target_gap": -1}, "target_gap cannot be -1"),
        ({"launch": 2}, "has no launch 2"),
        ({"folder": "elsewhere"}, "there is no study in elsewhere"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(store, run, monkeypatch, arguments, message):
    monkeypatch.chdir(folder := store(lambda *_: run(100), ["p"], ["a"]))
    before = {file: file.read_bytes() for file in folder.iterdir()}
    with pytest.raises(heurx.InputError, match=message):
        report(**{"folder": folder} | arguments)
    assert {file: file.read_bytes() for file in folder.iterdir()} == before
