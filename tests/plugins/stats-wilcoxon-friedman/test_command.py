"""The command, its formats, and run files."""

import copy
import html
import json
import re
import shutil
import subprocess
import sys
from types import SimpleNamespace

import attrs
import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

import heurx
import heurx_stats as hs
from heurx.errors import InputError, PluginError
from heurx_stats.command import command
from heurx_stats.inputs import sources

AWKWARD = ["1. a_b|*c*", r"\input{x} 5% & $#", "<b>[x](y)</b> `~^", "[2pt]--\x1b[31m\nz"]


def invoke(*arguments):
    return CliRunner().invoke(command, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.fixture
def table(tmp_path):
    rows = "".join(f"i{i},100,{101 + i},{103 + 2 * i},{110 + 3 * i}\n" for i in range(8))
    (tmp_path / "r.csv").write_text(f"instance,base,A,B,C\n{rows}")
    return tmp_path / "r.csv"


@pytest.fixture
def awkward():
    columns = {name: [place * (i + 1) for i in range(12)] for place, name in enumerate(AWKWARD, 1)}
    return hs.compare({"instance": [f"*{i}_%" for i in range(12)], **columns})


def test_json_has_the_documented_names(table):
    found = json.loads(invoke(table, "--reference", "BASE", "--json", "--explain"))
    assert (
        found["summary"]["A"].items() >= {"best_or_tied": 8, "mean_gap_percent": 4.5, "mean_rank": 1}.items()
    )
    assert found["summary"]["A"]["worst_ratio"] == 1.08
    assert found["friedman"].items() >= {"chi2": 16, "f": None}.items()
    pair = found["pairs"][0]
    assert (pair["a"], pair["b"], found["winner"]) == ("A", "B", "A")
    assert pair["wilcoxon"].items() >= {"w": -36, "n": 8, "p_value": 2 / 256, "p_adjusted": 6 / 256}.items()
    assert (
        pair["sign"].items() >= {"wins": 8, "losses": 0, "ties": 0, "p_value": pytest.approx(2 / 256)}.items()
    )
    assert found["working"][1]["rows"][0] == ["i0", "1", "3", "-2", "1", "-1"]


def test_options_reach_the_analysis(table):
    text = invoke(table, "--ignore", "base", "--ignore", "C", "--maximize", "--alpha", "0.01")
    assert text.startswith("B is better than A on these 8 instances, at the 0.01 level.")


def test_the_suffix_chooses_the_format_and_results_are_never_overwritten(table, tmp_path):
    assert invoke(table, "--output", tmp_path / "out.tex") == ""
    assert r"\begin{tabular}" in (tmp_path / "out.tex").read_text()
    with pytest.raises(InputError, match="would overwrite"):
        invoke(table, "--output", table)


def test_sources_of_other_plugins_and_a_broken_one(table, tmp_path, monkeypatch):
    def offer(load):
        registry = SimpleNamespace(entries=lambda _: [SimpleNamespace(load=load)])
        monkeypatch.setattr(sources, "installed", lambda: registry)

    def broken():
        raise PluginError("it failed to import")

    offer(lambda: lambda path: {"instance": ["a", "b"], "P": [1, 2], "Q": [2, 3]} if path.is_dir() else None)
    assert hs.compare(tmp_path).ranking == ("P", "Q")
    offer(broken)
    assert hs.compare(table, reference="base").winner == "A"
    with pytest.raises(PluginError):
        hs.compare(tmp_path)


def test_help_imports_nothing_heavy():
    code = "import sys, heurx_stats.command; print({'numpy', 'scipy', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_names_stay_text_in_markdown(awkward):
    page = (
        MarkdownIt("commonmark")
        .enable(["table", "strikethrough"])
        .render(hs.render(awkward, "markdown", explain=True))
    )
    assert set(re.findall(r"<(\w+)", page)) == {"h2", "ul", "li", "table", "thead", "tbody", "tr", "th", "td"}
    for name in AWKWARD[:3]:
        assert f"<td>{html.escape(name)}</td>" in page


def test_names_stay_text_in_latex_and_on_the_terminal(awkward):
    latex = hs.render(awkward, "latex", explain=True)
    assert r"\textbackslash{}input\{x\} 5\% \& \$\#" in latex
    assert r"1. a\_b\textbar{}{*}c{*}" in latex
    assert "{[}2pt{]}-{}-" in latex
    assert not re.search(r"(?<!\\)[%$#_^~]", latex.replace("{3pt}%", ""))
    assert "\x1b" not in hs.render(awkward, explain=True)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_latex_compiles(awkward, tmp_path):
    body = hs.render(awkward, "latex", explain=True)
    (tmp_path / "t.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}")
    assert (
        subprocess.run(["pdflatex", "-halt-on-error", "t.tex"], cwd=tmp_path, capture_output=True).returncode
        == 0
    )


@pytest.fixture(scope="module")
def run():
    """Makes the result of a real run, moved to another instance, seed and objective."""
    with heurx.interpreted():
        real = {
            strategy: heurx.compose("tsp", "hill-climbing", options={"search.strategy": strategy}).run(
                max_evaluations=9, seed=1
            )
            for strategy in ("first", "best")
        }

    def make(strategy, instance, seed, objective):
        composition = copy.deepcopy(real[strategy].composition)
        composition["instance"] |= {"name": instance.rstrip("'"), "checksum": instance}
        return attrs.evolve(
            real[strategy], composition=composition, seed=seed, objective=objective, reference=None
        )

    return make


def both(run, instances):
    return [
        run(strategy, instance, seed, base + seed)
        for strategy, base in [("first", 10), ("best", 20)]
        for instance in instances
        for seed in range(5)
    ]


def test_run_files_are_named_by_what_differs(run, tmp_path):
    for number, result in enumerate(both(run, "a")):
        result.save(tmp_path / f"{number}.json")
    for arguments in [tmp_path], tmp_path.glob("*.json"):
        found = json.loads(invoke(*arguments, "--json"))
        assert found["winner"] == "hill-climbing search.strategy=first"
        assert found["pairs"][0]["rank_sum"]["p_value"] == pytest.approx(2 / 252)


def test_folders_name_the_algorithms(run, tmp_path):
    for number, result in enumerate(both(run, "ab")):
        result.save(tmp_path / ("old" if result.objective < 20 else "new") / f"{number}.json")
    assert hs.compare([tmp_path / "new", tmp_path / "old"]).ranking == ("old", "new")


def test_instances_that_only_share_a_name_are_kept_apart(run):
    scores = hs.compare(both(run, ["a", "a'"])).scores
    assert (scores.instances, scores.values.tolist()) == (("a (a)", "a (a')"), [[12, 22], [12, 22]])


def test_unequal_budgets_are_pointed_out(run):
    results = both(run, "a")
    for result in results[5:]:
        result.composition["budget"]["max_evaluations"] = 1000
    assert hs.compare(results).notes == ["The runs had unequal budgets on a."]


def test_paths_that_hold_no_runs(run, table, tmp_path):
    with pytest.raises(InputError, match="holds no runs"):
        hs.compare(tmp_path)
    with pytest.raises(InputError, match="given twice"):
        hs.compare([table, table])
    attrs.evolve(run("first", "a", 1, 1), composition={}).save(tmp_path / "r.json")
    with pytest.raises(InputError, match="damaged"):
        hs.compare(tmp_path / "r.json")
