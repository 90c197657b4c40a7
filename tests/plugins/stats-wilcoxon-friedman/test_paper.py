import itertools
import re
import shutil
import subprocess

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import stats

import heurx_stats as hs
from heurx.cli.main import heurx


def runs(cube, algorithms="ABCDEFGHIJ", instances=None):
    """Its axes are the instance, the algorithm and the seed."""
    i, a, seed = zip(*itertools.product(*map(range, cube.shape)), strict=True)
    names = [instances[n] if instances else f"i{n}" for n in i]
    return {
        "instance": names,
        "algorithm": [algorithms[n] for n in a],
        "seed": seed,
        "objective": cube.ravel(),
    }


@pytest.mark.parametrize("sign", [1, -1])
def test_means_deviations_bold_and_marks_are_those_of_numpy_and_scipy(sign):
    cube = np.random.default_rng(0).normal([[100], [101], [104]], 2, (8, 3, 10))
    text = hs.paper_table(hs.compare(runs(sign * cube), maximize=sign < 0), "markdown", "ABC")
    rows, marks = [line.split(" | ")[1:] for line in text.splitlines()[2:10]], []
    for cells, samples in zip(rows, cube, strict=True):
        pairs, best = list(itertools.combinations(range(3), 2)), samples.mean(axis=1).argmin()
        tests = [stats.mannwhitneyu(samples[a], samples[b], method="exact").pvalue for a, b in pairs]
        apart = [set(pair) for pair, p in zip(pairs, hs.adjust(tests), strict=True) if p <= 0.05]
        for column, (cell, sample) in enumerate(zip(cells, samples, strict=True)):
            numbers = list(map(float, re.findall(r"-?[\d.]+", cell)))
            assert numbers == pytest.approx([sign * sample.mean(), sample.std(ddof=1)], abs=0.051)
            assert ("**" in cell, "†" in cell) == (column == best, {column, best} in apart)
            marks.append("†" in cell)
    assert 4 < sum(marks) < 16
    assert "over 10 runs" in text and "rank-sum" in text and "Friedman" in text


def test_the_caption_admits_when_there_are_too_few_runs_to_test(tmp_path):
    (tmp_path / "r.csv").write_text("instance,A,B\nx,1000.001,1000.002\ny,7,7\n")
    text = (
        CliRunner().invoke(heurx, ["compare", str(tmp_path / "r.csv"), "--paper", "--format=markdown"]).stdout
    )
    assert "| x | **1000.001** | 1000.002 |\n| y | **7** | **7** |" in text
    assert "too few runs" in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="there is no LaTeX")
def test_the_latex_compiles_without_packages_and_fits_the_page(tmp_path):
    names = ["sa[rate=0.9]", "a_b & 5%", r"\input{x}", "#$^~{", 'São "Luís"', "[1]*", "<x>|--", "†"]
    cube = np.random.default_rng(1).normal(np.arange(8)[:, None] * 500 - 1e5, 300, (80, 8, 9))
    comparison = hs.compare(runs(cube, names, [*names, *(f"i{n}" for n in range(72))]))
    small = hs.render(hs.compare(runs(cube[:8, :3], names)), "latex")
    for name, body in ("paper", hs.paper_table(comparison)), ("working", small):
        (tmp_path / f"{name}.tex").write_text(
            rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}", "utf-8"
        )
        command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", name]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
        assert done.returncode == 0, done.stdout
    assert not re.search("Overfull|Float too large", (tmp_path / "paper.log").read_text(errors="replace"))
