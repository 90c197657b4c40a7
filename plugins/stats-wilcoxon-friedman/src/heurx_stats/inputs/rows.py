"""Rows that are no runs: summaries of the others, and other measures than the one compared."""

from collections.abc import Sequence

import attrs
import numpy as np

from heurx.files import Column, Table, is_number
from heurx_stats.inputs import columns as usual
from heurx_stats.inputs.columns import listing
from heurx_stats.inputs.terms import choose_measure, is_measure, is_summary, split_heading

_FEWEST_TO_SUM_UP = 4
_MOST_MEASURES = 50


def measure_column(table: Table, taken: Sequence[Column | None]) -> Column | None:
    """A column that says what each row measures: by its heading, or by holding words such as Mean and Std."""
    free = [column for column in table.columns if column not in taken and not column.is_numeric]
    if named := attrs.evolve(table, columns=tuple(free)).find(*usual.MEASURE):
        return named
    # Beside seeds, such words are a factor's levels, and screening would find the rows that clash.
    for column in [c for c in free if c.name == "variable"] if table.find(*usual.SEED) else free:
        labels = set(column.cells) - {""}
        repeats = 1 < len(labels) <= min(_MOST_MEASURES, len(column.cells) / 2)
        if repeats and 2 * sum(map(is_measure, labels)) > len(labels):
            return column
    return None


def with_measures_apart(table: Table, names: Column) -> Table:
    """Rows called `f1 mean` and `f1 std` get a column for the second word."""
    if len(table) < 2 or not all(split_heading(cell)[1] for cell in names.cells[:2]):
        return table
    instances, measures = zip(*map(split_heading, names.cells), strict=True)
    if len(set(measures)) < 2 or not all(measures) or 2 * len(set(instances) - {""}) > len(table):
        return table
    apart = {names: (names.with_cells(instances), attrs.evolve(names, name="measure", cells=measures))}
    kept = [row for row, instance in enumerate(instances) if instance]
    return attrs.evolve(table, columns=tuple(c for old in table.columns for c in apart.get(old, [old]))).take(
        kept
    )


def filled_down(table: Table, columns: Sequence[Column]) -> Table:
    """A name that spans the rows of its measures is written only in the first."""
    filled = {}
    for column in columns:
        name = ""
        filled[column] = column.with_cells([name := cell or name for cell in column.cells])
    return attrs.evolve(table, columns=tuple(filled.get(column, column) for column in table.columns))


def of_one_measure(table: Table, column: Column, wanted: str, notes: list[str]) -> tuple[Table, str]:
    """The rows of the measure to compare, without the column that names it."""
    spellings: dict[str, str] = {}
    cells = [spellings.setdefault(cell.casefold().rstrip("."), cell) for cell in column.cells]
    measures = [name for name in spellings.values() if is_measure(name) or not is_summary(name)]
    alone = len(measures) == 1 and not wanted
    measure = measures[0] if alone else choose_measure(measures, wanted, table.source)
    if others := [name or "none" for name in spellings.values() if name != measure]:
        notes.append(f"The rows of {measure} are compared, and not {listing(others)}; --measure chooses.")
    rest = attrs.evolve(table, columns=tuple(c for c in table.columns if c is not column))
    return rest.take([row for row, cell in enumerate(cells) if cell == measure]), measure


def without_summaries(table: Table, names: Column, notes: list[str]) -> Table:
    summaries = [name for name in dict.fromkeys(names.cells) if is_summary(name)]
    rows = [row for row, name in enumerate(names.cells) if name not in summaries] if summaries else None
    rest = table if rows is None else table.take(rows)
    if len(rest) > _FEWEST_TO_SUM_UP:
        last = names.cells[rows[-1] if rows else -1]
        if names.cells.count(last) == 1 and not any(map(str.isdigit, last)) and _ends_in_a_summary(rest):
            summaries.append(last)
            rest = rest.take(range(len(rest) - 1))
    if summaries:
        notes.append(
            f"Left out as a summary and no instance: {listing(name or 'the last row' for name in summaries)}."
        )
    return rest


def _ends_in_a_summary(table: Table) -> bool:
    """Whether the last row holds the means, the sums or the mean ranks of the others, whatever its name."""
    columns = [c for c in table.columns if is_number(c.cells[-1]) and all(map(is_number, c.cells))]
    if len(columns) < 2:
        return False
    values = np.column_stack([column.numbers() for column in columns])
    above, last, count = values[:-1], values[-1], len(columns)
    if np.abs(values).max() > 1e100:
        return False
    margin = 0.005 * above.std(axis=0)
    if any((np.abs(last - summary) < margin).all() for summary in (above.mean(axis=0), above.sum(axis=0))):
        return True
    are_ranks = (values.min(axis=1) >= 1) & (values.max(axis=1) <= count)
    return bool(abs(last.mean() - (count + 1) / 2) < 0.01 and are_ranks[-1] and not are_ranks[:-1].any())
