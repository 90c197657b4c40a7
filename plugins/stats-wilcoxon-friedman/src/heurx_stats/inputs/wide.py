"""Which columns of a wide table hold an algorithm's results, and no deviation or fact of the instance."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from heurx.errors import InputError
from heurx.files import LEVELS, Column, fold, is_number, words
from heurx_stats.inputs import columns as usual
from heurx_stats.inputs.columns import is_among, listing
from heurx_stats.inputs.printed import Percentages
from heurx_stats.inputs.terms import EXTREMES, choose_measure, is_auxiliary, is_measure, split_heading
from heurx_stats.methods.ranks import Floats

_NOT_RESULTS = (*usual.REFERENCE, *usual.SIZE, *usual.FACTS, *usual.DERIVED, *usual.FEASIBLE)
_REFERENCE_WORDS = {"optimum", "optimal", "optima", "bks", "known", "bound"}
_CHOOSE = "leave it out with --ignore, or name the algorithms with --only"
# Results on one instance are of a size, though a poor algorithm's may be several times the others'.
_ALIKE, _FAR_ABOVE, _FAR_BELOW, _MOST_ROWS = 3, 10, 100, 0.8
_NEAR = 0.2
_FEWEST_TO_TELL = 4


def holds_numbers(column: Column) -> bool:
    """A few numbers among words such as "timeout" are results too, and the words must be pointed out."""
    return column.is_numeric or bool(column.missing.all()) or any(map(is_number, column.cells))


def result_columns(candidates: Sequence[Column], wanted: str) -> tuple[list[tuple[str, Column]], str]:
    """Each algorithm's name and column, and the measure that they hold, if the headings name one."""
    columns = [column for column in candidates if holds_numbers(column) and not _is_known_as_other(column)]
    parts = dict(zip(columns, _split(columns, wanted), strict=True))
    bare = [column for column, (algorithm, _) in parts.items() if not algorithm]
    parts = {column: part for column, part in parts.items() if column not in bare}
    results = {column: part for column, part in parts.items() if not is_auxiliary(part[1])}
    measures = list(dict.fromkeys(measure for _, measure in parts.values()))
    if results and not wanted and len({algorithm for algorithm, _ in results.values()}) == len(results):
        used = {measure for _, measure in results.values()}
        named = [(part[0] if len(used - {""}) < 2 else c.name, c) for c, part in results.items()]
        if len(used) > 1 and len(results) == len(parts):
            named = [(column.name, column) for column in results]
        return _with_bare(named, bare, candidates), used.pop() if len(used) == 1 else ""
    if not parts:
        return [(column.name, column) for column in bare if not is_auxiliary(column.name)][:1], ""
    by_algorithm: dict[str, list[str]] = defaultdict(list)
    for algorithm, measure in parts.values():
        by_algorithm[algorithm].append(measure)
    offered = [m for m in measures if m or any("" in own and len(own) > 1 for own in by_algorithm.values())]
    chosen = choose_measure(offered, wanted, columns[0].source) if len(offered) > 1 or wanted else measures[0]
    # An algorithm with one plain column, such as an exact solver, has no mean or best to choose between.
    joins = not is_auxiliary(chosen) and not wanted
    kept = {c: a for c, (a, m) in parts.items() if m == chosen or (joins and by_algorithm[a] == [""])}
    return [(algorithm, column) for column, algorithm in kept.items()], chosen


def doubt_descriptors(columns: Sequence[Column]) -> None:
    """Refuse a column that does not behave like the others: it may be a size or a setting."""
    if len({isinstance(column, Percentages) for column in columns}) > 1:
        percent = listing(column.name for column in columns if isinstance(column, Percentages))
        raise InputError(f"{columns[0].source} has percentages in {percent}, but not in all columns", _CHOOSE)
    if len(columns) < 3 or len(columns[0].cells) < _FEWEST_TO_TELL:
        return
    values = np.column_stack([column.numbers(allow_missing=True) for column in columns])
    values = values[~np.isnan(values).any(axis=1)]
    if len(values) < _FEWEST_TO_TELL:
        return
    distinct = np.array([len(np.unique(column)) for column in values.T])
    few, many = 2 * distinct <= len(values) + 1, distinct >= _MOST_ROWS * len(values)
    leading = int(many.argmax())
    for place, column in enumerate(columns):
        stands_out = few[place] and (place < leading or distinct[place] == 1) and many[leading:].sum() >= 2
        if stands_out and not _keeps_up(values[:, place], values[:, many]):
            reason = "has few different values"
        elif _is_out_of_scale(values, place, leading=place < len(columns) - 2):
            reason = "is of another size than the other columns"
        else:
            continue
        raise InputError(
            f"{column.source}: {column.name!r} {reason}, so it may describe the instance and be no algorithm",
            f"{_CHOOSE}; if it tells instances apart, name it too in --instance NAME,NAME",
        )


def _keeps_up(own: Floats, others: Floats) -> bool:
    """Whether it is mostly near another column, as a baseline of 100 or a run of zero gaps is."""
    near = (np.abs(others - own[:, None]) <= _NEAR * np.abs(others)).any(axis=1) | (own == 0)
    return bool(near.mean() >= 0.5)


def _is_out_of_scale(values: Floats, place: int, leading: bool) -> bool:
    """Beside the last two columns, or for one of those the two before it, where these agree."""
    own, sizes = np.abs(values[:, place]), np.abs(values)
    others = np.delete(sizes, place, axis=1)[:, -2:]
    low, high = others.min(axis=1), others.max(axis=1)
    is_far = (_ALIKE * own < low) | (leading & (own > _FAR_ABOVE * high))
    # Only a count or a setting is doubted at a small distance: an algorithm may well be several times better.
    if (own % 1).any() and 2 * len(np.unique(own)) > len(own) + 1:
        is_far = _FAR_BELOW * own < low
    return bool(own.all() and (is_far & (high <= _ALIKE * low)).mean() >= _MOST_ROWS)


def _is_known_as_other(column: Column) -> bool:
    name, said = column.name, words(column.name)
    is_run = len(said) == 2 and is_among(said[0], usual.SEED) and said[1].isdecimal()
    if is_run:
        fix = (
            "give a row for each run, with instance, algorithm and objective; or name algorithms with --only"
        )
        raise InputError(f"{column.source}: the column {name!r} seems to be a run, and no algorithm", fix)
    counted = [word for word in said if word not in ("n", "no", "num", "number", "of", "nb", "problem")]
    is_fact = is_among("".join(counted), (*usual.SIZE, *usual.FACTS))
    is_reference = name.lower() in ("f*", "z*", "fopt", "f_opt") or not _REFERENCE_WORDS.isdisjoint(said)
    return is_fact or is_reference or is_among(name, _NOT_RESULTS)


def _split(columns: Sequence[Column], wanted: str) -> list[tuple[str, str]]:
    """Of a heading in two rows, the measure is the lower, unless the upper says so more clearly."""
    levels = {c: c.name.split(LEVELS, 1) for c in columns if LEVELS in c.name}
    upper, lower = (
        sum(is_measure(both[row]) + (fold(both[row]) == fold(wanted)) for both in levels.values())
        for row in (0, 1)
    )
    order = -1 if upper > lower else 1
    stacked = {column: (both[::order][0], both[::order][1]) for column, both in levels.items()}
    names = {column.name for column in columns}
    stacked |= {
        c: (c.name[:-2], "time") for c in columns if c.name[-2:] in ("_t", " t") and c.name[:-2] in names
    }
    return [stacked.get(column) or split_heading(column.name) for column in columns]


def _with_bare(
    named: list[tuple[str, Column]], bare: Sequence[Column], order: Sequence[Column]
) -> list[tuple[str, Column]]:
    """A column called just `best` may be the best of each row, the best known, or best improvement."""
    for column in (column for column in bare if fold(column.name) in EXTREMES):
        if len(named) < 2:
            return sorted([*named, (column.name, column)], key=lambda pair: order.index(pair[1]))
        values = np.column_stack([other.numbers(allow_missing=True) for _, other in named])
        own = column.numbers(allow_missing=True)
        if not any((own == extreme.reduce(values, axis=1)).all() for extreme in (np.fmin, np.fmax)):
            raise InputError(
                f"{column.source}: {column.name!r} may be an algorithm, or the best known value",
                f"say --reference {column.name}, {_CHOOSE}",
            )
    return named
