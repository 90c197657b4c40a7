"""Which instance each row is about. Rows that differ in more than their seed must not pass for repeats."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from heurx.errors import InputError
from heurx.files import Column, Table
from heurx_stats.inputs import columns as usual
from heurx_stats.inputs.columns import is_among, listing
from heurx_stats.inputs.terms import is_measure
from heurx_stats.methods.labels import Indices, Labels

SINGLE_INSTANCE = "the instance"


def stated_instances(table: Table, given: str) -> list[Column]:
    """The column that the user named, or those between commas."""
    if "," in given and not table.find(given):
        return [table.column(name.strip()) for name in given.split(",")]
    return [table.column(given)] if given else []


def names_in(column: Column) -> Labels:
    labels = Labels.of(column.cells)
    if "" in labels.names:
        raise column.error(column.cells.index(""), "the name is missing", "fill it in, or remove the row")
    # An accent can be stored in two ways that look the same.
    composed = Labels.of([unicodedata.normalize("NFC", name) for name in labels.names])
    return Labels(composed.names, composed.codes[labels.codes])


def instance_names(columns: Sequence[Column]) -> Labels:
    """Further columns qualify the first, as in `f1 (dim 30)`."""
    first, *more = columns
    names = names_in(first)
    if not more:
        return names
    facts = zip(*([f"{column.name} {cell}" for cell in column.cells] for column in more), strict=True)
    return Labels.of([f"{names[row]} ({', '.join(fact)})" for row, fact in enumerate(facts)])


def sizes_that_tell_apart(names: Labels, others: Sequence[Column], algorithms: Labels | None) -> list[Column]:
    """A function at two dimensions is two instances, provided that every algorithm ran on both."""
    sizes = []
    for column in (column for column in others if is_among(column.name, (*usual.SIZE, *usual.FACTS))):
        finer = _crossed(names.codes, Labels.of(column.cells).codes)
        count = finer.max() + 1
        ran = _crossed(finer, algorithms.codes).max() + 1 if algorithms else count
        if count > len(names.names) and ran == count * (len(algorithms.names) if algorithms else 1):
            sizes.append(column)
    return sizes


def refuse_unnamed_instances(others: Sequence[Column]) -> None:
    """Runs on several instances must not pass for repeats on one, which would inflate the evidence."""
    if varying := [c for c in others if not _is_of_the_run(c) and len(set(c.cells)) > 1]:
        raise InputError(
            f"{varying[0].source} has no column 'instance', but there is {listing(c.name for c in varying)}",
            "name the column with --instance, or --ignore these if all runs are on one instance",
        )


def refuse_runs_as_instances(others: Sequence[Column]) -> None:
    """Without names each row is an instance, unless rows that describe the same thing make them runs."""
    facts = [column for column in others if not _is_of_the_run(column)]
    if facts and len(set(zip(*(column.cells for column in facts), strict=True))) < len(facts[0].cells):
        names = [column.name for column in facts]
        raise InputError(
            f"{facts[0].source} has no column 'instance', and rows with the same {listing(names)} may be "
            "runs on one instance",
            f"say --instance {','.join(names)} if they are, or --ignore these if each row is an instance",
        )


def refuse_mixed_repeats(cells: Indices, others: Sequence[Column]) -> None:
    """`cells` is alike for rows that would be averaged. A column of a few values among them is a setting."""
    most = np.bincount(cells).max(initial=0)
    for column in (column for column in others if most > 1 and not _is_of_the_run(column)):
        levels = Labels.of(column.cells)
        counts_runs = any(set(levels.names) == set(map(str, range(k, k + most))) for k in (0, 1))
        varies = _crossed(cells, levels.codes).max() + 1 > len(np.unique(cells))
        if varies and len(levels.names) <= most and not counts_runs:
            name = column.name
            raise InputError(
                f"{column.source} has rows for one instance and algorithm that differ in {name!r} "
                f"({listing(levels.names, 5)}), so they may be no repeats",
                f"if it tells instances apart, name it too in --instance NAME,{name}; if it is a setting, "
                f"say --factor {name}; if it names measures, head it 'measure'; or --ignore {name}",
            )


def _is_of_the_run(column: Column) -> bool:
    known = (*usual.SEED, *usual.FEASIBLE, *usual.TIME, *usual.OBJECTIVE, *usual.DERIVED)
    return is_among(column.name, known) or (is_measure(column.name) and column.is_numeric)


def _crossed(one: Indices, other: Indices) -> Indices:
    """A number from 0 for each pair that occurs."""
    return np.unique(one * (other.max() + 1) + other, return_inverse=True)[1]
