"""Fleets that come from options, or from a table with a row for each type of vehicle."""

from typing import Any

import attrs
import numpy as np

from heurx import Array, InputError
from heurx.files import Column, read_table

from ..data import MOST_VEHICLES, Fleet, RoutingData, fleet_of, require_at_most
from ..options import RoutingOptions
from .columns import Columns, amounts
from .tables import place_called

_NAME, _COUNT = ("type", "name", "vehicle", "id"), ("count", "vehicles", "number", "available")
_LIMITS = {
    "fixed_cost": (("fixed cost", "fixed"), 0.0),
    "distance_cost": (("distance cost", "cost per distance", "cost per km", "unit distance cost"), 1.0),
    "max_distance": (("max distance", "range"), np.inf),
    "max_duration": (("max duration", "max time", "shift length"), np.inf),
}
_HEADINGS = "type, count, capacity, depot, fixed cost, distance cost, max distance and max duration"


def with_fleet(data: RoutingData, options: RoutingOptions, table: Any) -> RoutingData:
    if table is not None and (options.vehicles or options.capacity):
        raise InputError(
            "a table of the fleet leaves no use for problem.vehicles or problem.capacity",
            "give one or the other",
        )
    fleet = _with_options(data, options) if table is None else _from_table(data, table)
    if np.isnan(fleet.capacity).any() and (data.demand.any() or data.pickup is not None):
        raise InputError(
            f"{data.name} has loads ({', '.join(data.loads)}), but nothing says what a vehicle holds",
            "give problem.capacity, or a table of vehicles as problem.fleet",
        )
    return attrs.evolve(
        data, fleet=attrs.evolve(fleet, capacity=np.nan_to_num(fleet.capacity, nan=np.inf, posinf=np.inf))
    )


def _with_options(data: RoutingData, options: RoutingOptions) -> Fleet:
    fleet = data.fleet
    if options.capacity:
        if len(options.capacity) != len(data.loads) or not min(options.capacity) >= 0:
            problem = f"problem.capacity cannot be {', '.join(f'{value:g}' for value in options.capacity)}"
            raise InputError(problem, f"give a number, 0 or more, for each of: {', '.join(data.loads)}")
        _require_loads(data)
        fleet = attrs.evolve(fleet, capacity=np.full(fleet.capacity.shape, options.capacity, float))
    if not options.vehicles:
        return fleet
    if attrs.evolve(fleet, depot=0 * fleet.depot, capacity=np.nan_to_num(fleet.capacity)).is_mixed:
        raise InputError(
            f"{data.name} has a mixed fleet, so problem.vehicles is unclear", "give a table as problem.fleet"
        )
    count = options.vehicles * len(data.depots)
    require_at_most(count, MOST_VEHICLES, "vehicles")
    limits = {name: getattr(fleet, name)[0] for name in _LIMITS}
    resized = fleet_of(count, np.repeat(data.depots, options.vehicles), fleet.capacity[0], **limits)
    return attrs.evolve(
        resized, allowed=None if fleet.allowed is None else np.tile(fleet.allowed[0], (count, 1))
    )


def _require_loads(data: RoutingData) -> None:
    if not data.demand.any() and data.pickup is None:
        raise InputError(
            f"there is a capacity, but {data.name} has no loads",
            "head a column demand, or name it with problem.loads",
        )


def _from_table(data: RoutingData, source: Any) -> Fleet:
    """A type without a depot has its count of vehicles at each."""
    table = read_table(source, header=True, expect=[*_NAME, *_COUNT, "capacity", "depot"])
    columns = Columns(table)
    names, counts, homes = columns.find(_NAME), columns.find(_COUNT), columns.find(["depot"])
    general = ["capacity"] * (len(data.loads) == 1)
    capacities = [
        columns.amounts([*general, name, f"{name} capacity", f"capacity {name}", f"max {name}"], np.inf)
        for name in data.loads
    ]
    limits = {field: columns.amounts(headings, blank) for field, (headings, blank) in _LIMITS.items()}
    for column in (column for column in table.columns if column not in columns.used and column.is_numeric):
        raise InputError(
            f"{table.source} has a column {column.name!r}, whose meaning is unknown",
            f"use {_HEADINGS}; with several loads, head capacities as those are",
        )
    if numeric := [column for column in columns.used if column.is_numeric and column is not names]:
        for row in np.flatnonzero(np.all([column.missing for column in numeric], axis=0)).tolist():
            raise numeric[0].error(row, "this row says nothing of a vehicle", "fill it in, or remove it")
    if any(capacity is not None for capacity in capacities):
        _require_loads(data)
    pairs = [(row, depot) for row in range(len(table)) for depot in _depots_of(data, homes, row)]
    rows, depots = np.array(pairs).T
    each = np.ones(len(table), int) if counts is None else _counts(counts, len(data.stops))
    require_at_most(int(each[rows].sum()), MOST_VEHICLES, "vehicles")
    rows, depots = np.repeat(rows, each[rows]), np.repeat(depots, each[rows])
    if not len(rows):
        raise InputError(f"{table.source} has no vehicle", "give a count above 0")
    capacity = np.stack([np.full(len(rows), np.nan) if c is None else c[rows] for c in capacities], axis=1)
    fleet = fleet_of(
        len(rows), depots, capacity, **{k: None if v is None else v[rows] for k, v in limits.items()}
    )
    return attrs.evolve(fleet, names=[names.cells[row] for row in rows] if names else None)


def _counts(column: Column, enough: int) -> Array:
    counts = amounts(column, enough)
    for row in np.flatnonzero(counts != np.floor(counts)).tolist():
        raise column.error(
            row, f"{column.cells[row]} is no count", "give a whole number, or nothing for enough"
        )
    return counts.astype(np.int64)


def _depots_of(data: RoutingData, column: Column | None, row: int) -> list[int]:
    if column is None or column.missing[row]:
        return list(data.depots)
    called = [
        data.ids[data.depots].tolist(),
        *([[data.names[d] for d in data.depots]] if data.names is not None else []),
    ]
    try:
        return [data.depots[place_called(column.cells[row], called)]]
    except InputError:
        depots = ", ".join(map(str, called[0][:10]))
        raise column.error(
            row, f"{column.cells[row]!r} is no depot", f"give one of {depots}, or name it in problem.depots"
        ) from None
