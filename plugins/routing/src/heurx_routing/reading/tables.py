"""Tables of stops, with coordinates, a matrix beside them, or distances in a file of their own."""

from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np

from heurx import Array, InputError
from heurx.errors import suggest
from heurx.files import Column, PlaceOptions, Places, Table, fold, read_grid, table_in

from ..data import MOST_PLACES, RoutingData, fleet_of, require_at_most
from ..distances import Distances
from ..options import RoutingOptions
from .columns import Columns, amounts, flags, is_clock

_IDS = ("id", "stop id", "stop", "node", "customer", "name", "place", "location")
_LOADS = (
    "demand",
    "load",
    "quantity",
    "qty",
    "delivery",
    "weight",
    "volume",
    "pallets",
    "parcels",
    "demanda",
)
_PICKUP = ("pickup", "backhaul")
_SERVICE = ("service", "service time", "service duration", "duration", "stop time")
_OPENS: tuple[str, ...] = (
    "opens",
    "open",
    "ready",
    "ready time",
    "earliest",
    "early",
    "tw start",
    "tw early",
    "tw open",
)
_OPENS += ("window start", "time window start", "start time", "time from")
_CLOSES: tuple[str, ...] = (
    "closes",
    "close",
    "due",
    "due date",
    "due time",
    "latest",
    "late",
    "tw end",
    "tw late",
    "tw close",
)
_CLOSES += ("window end", "time window end", "end time", "time to", "deadline")
_PRIZE, _DEPOT, _TYPE = ("prize", "penalty", "profit"), ("depot", "is depot"), ("type", "kind", "role")
_KNOWN = (*_LOADS, *_PICKUP, *_SERVICE, *_OPENS, *_CLOSES, *_PRIZE, *_DEPOT, *_TYPE)


def from_table(source: Any, name: str, options: RoutingOptions) -> RoutingData:
    others = (*_KNOWN, *(options.loads or ()))
    places = (
        _beside(source, name, options, others)
        if options.distances
        else options.read_places(source, others=others, name=name)
    )
    count, columns = len(places.labels), Columns(places.table)
    require_at_most(count, MOST_PLACES, "places")
    if places.table and not places.table.has_header and len(places.table.columns) > 3:
        raise InputError(
            f"{name} has no header, so its further columns have no meaning",
            "head them demand, opens, closes and so on",
        )
    loads, depots = _loads(columns, options), _depots(places, columns, options)
    pickup, service = columns.amounts(_PICKUP, 0), columns.amounts(_SERVICE, 0)
    if pickup is not None and len(loads) > 1:
        raise InputError(f"{name} has pickups and several kinds of load", "choose one with problem.loads")
    opens, closes, clock = _windows(columns, count)
    if closes is not None and (clock or places.on_earth) and not (options.speed or options.durations):
        raise InputError(
            f"{name} has time windows, but nothing says how long a leg takes",
            "give problem.speed, or a matrix as problem.durations",
        )
    if options.speed and options.durations:
        raise InputError("problem.speed and problem.durations both give travel times", "leave one out")
    places = _without_data_as_labels(places, columns)
    prize, kinds = columns.amounts(_PRIZE, np.inf), max(1, len(loads))
    return RoutingData(
        name=name,
        ids=places.labels,
        names=places.names,
        distances=Distances(places.points, places.distances, places.on_earth),
        depots=depots,
        fleet=fleet_of(
            max(1, count - len(depots)) * len(depots),
            np.repeat(depots, max(1, count - len(depots))),
            _capacity(places.table, kinds),
        ),
        demand=np.stack([amounts(column, 0) for column in loads] or [np.zeros(count)], axis=1),
        loads=[column.name for column in loads] or ["demand"],
        pickup=pickup,
        service=service,
        opens=opens,
        closes=closes,
        prize=None if prize is None else np.where(prize > 0, prize, np.inf),
        durations=_matrix_for(places.labels, options.durations, options) if options.durations else None,
        clock=clock,
        facts=_facts(places, columns, depots),
    )


def _without_data_as_labels(places: Places, columns: Columns) -> Places:
    """Times of day are text, and may have been taken for names where no column has any."""
    data = [list(column.cells) for column in columns.used if is_clock(column)]
    labels = np.arange(1, len(places.labels) + 1) if places.labels.tolist() in data else places.labels
    return attrs.evolve(
        places, labels=labels, names=None if list(places.names or ()) in data else places.names
    )


def _beside(source: Any, name: str, options: RoutingOptions, others: Sequence[str]) -> Places:
    """The stops of a table whose distances are in another file."""
    table = table_in(read_grid(source, sheet=options.sheet, name=name), expect=[*_IDS, *others])
    column = table.column(*_IDS)
    for row in np.setdiff1d(np.arange(len(table)), np.unique(column.cells, return_index=True)[1]):
        raise column.error(row, f"the id {column.cells[row]!r} is repeated", "give each place its own id")
    whole = all(cell.isdecimal() and len(cell) < 19 and str(int(cell)) == cell for cell in column.cells)
    labels = np.array(column.cells).astype(np.int64 if whole else str)
    matrix = _matrix_for(labels, str(options.distances), options)
    return Places(
        labels=labels,
        distances=matrix,
        table=table,
        reading=f"stops ({column.name}), and distances from a file",
    )


def _matrix_for(labels: Array, path: str, options: RoutingOptions) -> Array:
    """Rows and columns are matched by their labels or, if they have none, by their order."""
    given = PlaceOptions(
        layout=options.layout if options.distances else None,
        no_road=options.no_road,
        directed=options.directed,
    ).read_places(path)
    if given.distances is None:
        raise InputError(f"{path} holds coordinates", "give a matrix, or a list of roads")
    if given.reading.startswith("a matrix"):
        if len(given.labels) != len(labels):
            raise InputError(
                f"{path} has {len(given.labels)} rows, and there are {len(labels)} places",
                "label its rows and columns with their ids",
            )
        return given.distances
    rows = {str(label): row for row, label in enumerate(given.labels)}
    for label in (str(label) for label in labels if str(label) not in rows):
        raise InputError(f"{path} has no place {label!r}", suggest(label, list(rows)[:1000]))
    order = [rows[str(label)] for label in labels]
    return given.distances[np.ix_(order, order)]


def _loads(columns: Columns, options: RoutingOptions) -> list[Column]:
    if not options.loads:
        return columns.all(_LOADS)
    if columns.table is None:
        raise InputError("problem.loads names columns, and there are none beside the distances", "add them")
    columns.used += [columns.table.column(name) for name in options.loads]
    return list(columns.used)


def _depots(places: Places, columns: Columns, options: RoutingOptions) -> Array:
    """Those that the option names, or a column marks, or that are called depot; else the first place."""
    marks, kinds = columns.find(_DEPOT), columns.find(_TYPE)
    called = [places.labels.tolist(), *([] if places.names is None else [places.names])]
    if options.depots:
        return np.unique([place_called(name, called) for name in options.depots])
    if marks is not None:
        if not flags(marks).any():
            raise marks.error(0, "no place is marked as a depot", "write yes beside one")
        return np.flatnonzero(flags(marks))
    for words in [*([kinds.cells] if kinds else []), *called]:
        if found := [
            row for row, word in enumerate(words) if fold(str(word)).rstrip("0123456789") == "depot"
        ]:
            return np.array(found)
    return np.array([0])


def place_called(name: str, called: Sequence[Sequence[Any]]) -> int:
    for same in (str, lambda word: fold(str(word))):
        for words in called:
            if len(found := [row for row, word in enumerate(words) if same(word) == same(name)]) == 1:
                return found[0]
    raise InputError(f"there is no place {name!r}", suggest(name, [str(word) for word in called[0][:1000]]))


def _windows(columns: Columns, count: int) -> tuple[Array | None, Array | None, bool]:
    first, last = columns.find(_OPENS), columns.find(_CLOSES)
    if first is None and last is None:
        return None, None, False
    opens = np.zeros(count) if first is None else amounts(first, 0)
    closes = np.full(count, np.inf) if last is None else amounts(last, np.inf)
    if first and last:
        if is_clock(first) != is_clock(last) and not (first.missing.all() or last.missing.all()):
            raise last.error(
                0,
                f"times are written in another way than in {first.name!r}",
                "write all as 8:30, or all as numbers",
            )
        for row in np.flatnonzero(closes < opens).tolist():
            problem = f"the window closes at {last.cells[row]}, before it opens at {first.cells[row]}"
            raise last.error(row, problem, "for a time after midnight, write such as 25:30")
    return opens, closes, is_clock(first) or is_clock(last)


def _capacity(table: Table | None, kinds: int) -> Array:
    """From a row such as `capacity; 50` above the table; NaN until an option or a fleet gives it."""
    for row in table.preamble if table else ():
        if fold(row.name) in ("capacity", "vehiclecapacity") and (~row.missing).sum() == kinds:
            return amounts(row, np.inf)[~row.missing]
    return np.full(kinds, np.nan)


def _facts(places: Places, columns: Columns, depots: Array) -> dict[str, str]:
    used = ", ".join(column.name for column in columns.used)
    facts = {
        "read_as": places.reading + f", with {used}" * bool(used),
        "depots": ", ".join(map(str, places.labels[depots][:10])),
    }
    numeric = [
        c.name
        for c in (places.table.columns if places.table else ())
        if c not in columns.used and (c.is_numeric or is_clock(c))
    ]
    ignored = [name for name in numeric if name not in places.reading and fold(name) not in map(fold, _IDS)]
    return facts | (
        {"columns_not_used": ", ".join(ignored)}
        if ignored and columns.table and columns.table.has_header
        else {}
    )
