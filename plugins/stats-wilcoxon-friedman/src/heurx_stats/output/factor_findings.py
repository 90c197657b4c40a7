"""What a study of factors shows, in sentences that rest on its table of cells."""

from collections.abc import Callable, Iterator

import numpy as np

from heurx.cli.output import number
from heurx_stats.inputs.columns import listing
from heurx_stats.methods.factorial import Factorial, Term
from heurx_stats.output.text_table import TextTable, p_text, p_value

Write = Callable[[float], str]


def _briefly(value: float) -> str:
    return number(value, 4)


def factor_findings(study: Factorial, write: Write = _briefly, maximize: bool = False) -> list[str]:
    """A level's mean over all cells can be one bad cell's doing, so levels are compared beside the best cell.

    A test that finds nothing never becomes "no effect": the sentence says how large one could still be.
    """
    means = np.reshape(study.means, [len(levels) for levels in study.levels.values()])
    best = tuple(map(int, np.unravel_index((np.argmax if maximize else np.argmin)(means), means.shape)))
    cell = ", ".join(
        f"{name} {levels[i]}" for (name, levels), i in zip(study.levels.items(), best, strict=True)
    )
    ties = int((means == means[best]).sum()) - 1
    sentences = [
        f"The best cell has {cell}: {write(means[best])}{f'; {ties} more tie with it' * bool(ties)}."
    ]
    for axis, term in enumerate(study.terms[: means.ndim]):
        line = np.moveaxis(means, axis, -1)[best[:axis] + best[axis + 1 :]]
        levels = listing(
            f"{write(mean)} at {level}"
            for mean, level in zip(line, study.levels[term.factors[0]], strict=True)
        )
        beside = "With the rest as in the best cell, it gives" if means.ndim > 1 else "It gives"
        sentences.append(
            f"{_effect(study, term, float(np.ptp(means, axis).max()), write)} {beside} {levels}."
        )
    return sentences + list(_interactions(study))


def factor_tables(study: Factorial, measure: str, write: Write = _briefly) -> list[TextTable]:
    """The cells, and the tests."""
    cells = [[*cell, write(mean)] for cell, mean in zip(study.cells(), study.means, strict=True)]
    tests = [
        [
            " \N{MULTIPLICATION SIGN} ".join(term.factors),
            number(term.f, 3),
            ", ".join(number(degrees, 3) for degrees in term.degrees),
            p_value(term.p_value),
            f"{term.share:.0%}",
        ]
        for term in study.terms
    ]
    note = (
        f"Repeated-measures analysis of variance on {_data(study)}, with the Greenhouse-Geisser correction "
        "and Holm's adjustment. It assumes normal errors. The share is of the variation among the cells."
    )
    header = ["Factor or interaction", "F", "Degrees of freedom", "p", "Share"]
    return [TextTable("Cells", [*study.levels, measure], cells), TextTable("Effects", header, tests, [note])]


def _effect(study: Factorial, term: Term, largest: float, write: Write) -> str:
    (name,) = term.factors
    if term.p_value <= study.alpha:
        return (
            f"The {name} matters ({p_text(term.p_value)}): it alone moves a cell by up to {write(largest)}."
        )
    if any(name in each.factors and each.p_value <= study.alpha for each in study.terms):
        return f"The {name} matters through an interaction: it alone moves a cell by up to {write(largest)}."
    if not largest:
        return f"The {name} changed no cell on {_data(study)}, which cannot tell what it does on others."
    allowed = (
        f": over all cells, its levels' means may differ by up to {write(term.bound)}" if term.bound else ""
    )
    return f"Whether the {name} matters, {_data(study)} cannot tell ({p_text(term.p_value)}){allowed}."


def _interactions(study: Factorial) -> Iterator[str]:
    interactions = study.terms[len(study.levels) :]
    for term in (shown := [term for term in interactions if term.p_value <= study.alpha]):
        yield (
            f"The {listing(term.factors)} interact ({p_text(term.p_value)}): what one does depends on the "
            f"{'other' if len(term.factors) == 2 else 'others'}, so read the cells."
        )
    if interactions and not shown:
        yield f"Whether the factors interact, {_data(study)} cannot tell."


def _data(study: Factorial) -> str:
    return f"{study.blocks:,} {study.unit}{'s' * (study.blocks > 1)}" + " on one instance" * (
        study.unit == "seed"
    )
