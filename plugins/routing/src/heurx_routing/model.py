"""The model of a routing problem."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from heurx import Array, Assessment, InputError, Result, Solution
from heurx.errors import suggest
from heurx.files import write_atomically
from heurx_model import Expression, Model, scan

from . import solutions
from .data import RoutingData

# Stands for no limit, and is small enough that sums of it cannot overflow.
_NEVER = 1e13


class RoutingModel(Model):
    """Further rules and objectives can use these expressions, which are in the source's units.

    `stops` has a row for each vehicle, of indices of places. `legs` is the distance to each, and `times` when
    its service starts; `load`, `distance` and `duration` have a value for each vehicle.
    """

    def __init__(self, data: RoutingData, lateness_cost: float | None = None) -> None:
        super().__init__(data.name)
        self.data, fleet = data, data.fleet
        self._scale, self._index_of = data.distances.scale, {str(id_): i for i, id_ in enumerate(data.ids)}
        optional = data.prize is not None and bool(np.isfinite(data.prize[data.stops]).any())
        end = None if data.open else fleet.depot
        self.stops = self.lists("routes", data.stops, len(fleet), fleet.depot, end, optional)
        legs = self._travel(data.distances.tabulated())
        self.legs, self.distance = self._unscaled(legs), self._unscaled(legs.sum(axis=1))
        self._state_costs(legs, optional)
        self._state_loads()
        self._state_times(legs, lateness_cost)
        if np.isfinite(fleet.max_distance).any():
            self.require("max distance", legs.sum(axis=1) <= self._scaled(fleet.max_distance))
        if fleet.allowed is not None:
            self.require("allowed stops", self.table(fleet.allowed)[self.stops.index, self.stops])

    @property
    def kind(self) -> str:  # type: ignore[override]
        """A further rule or decision may need the general engine, whose components are for any model."""
        return "routing" if hasattr(self.engine, "lists_are_alike") else "model"

    def place(self, id_: object) -> int:
        """The index of the place with this id, as `stops` holds it."""
        if str(id_) not in self._index_of:
            raise InputError(
                f"{self.name} has no place {id_!r}", suggest(str(id_), list(self._index_of)[:1000])
            )
        return self._index_of[str(id_)]

    def vehicle_of(self, id_: object) -> Expression:
        """The vehicle that serves a stop, counted from 0; -1 if the stop is left out."""
        return self.stops.list_of[int(np.searchsorted(self.data.stops, self._stop(id_)))]

    def routes(self, row: Array) -> list[list[int]]:
        """For every vehicle, the indices of its stops."""
        routes: list[list[int]] = super().export(row)["routes"]
        return routes

    def export(self, row: Array) -> Any:
        """Routes of ids. In a mixed fleet a route's position says its vehicle, so empty ones stay."""
        if len(self.decisions) > 1:
            return super().export(row)
        routes = self.routes(row)
        kept = [number for number, route in enumerate(routes) if route]
        numbers = range(max(kept, default=-1) + 1) if self._tells_vehicles_apart() else kept
        return [self.data.ids[routes[number]].tolist() for number in numbers]

    def parse(self, exported: Any) -> Array:
        return super().parse(exported if isinstance(exported, Mapping) else self._indices(exported))

    def changed(self, decision: Expression, earlier: Any) -> Expression:
        plan = earlier.solution if isinstance(earlier, Result) else earlier
        return super().changed(decision, plan if isinstance(plan, Mapping) else self._indices(plan))

    def assess(self, row: Array, worked_on: Solution | None = None) -> Assessment:
        assessed, routes = super().assess(row, worked_on), self.routes(row)
        metrics = {**assessed.metrics, "vehicles": sum(map(bool, routes))}
        for name in metrics["violations"].keys() & {"windows", "max distance", "max duration"}:
            metrics["violations"][name] = solutions.plain(metrics["violations"][name] / self._scale)
        metrics["objectives"] = {
            name: solutions.plain(value) for name, value in metrics["objectives"].items()
        }
        if len(left_out := np.setdiff1d(self.data.stops, [stop for route in routes for stop in route])):
            metrics["left_out"] = self.data.ids[left_out].tolist()
        return attrs.evolve(assessed, objective=solutions.plain(assessed.objective), metrics=metrics)

    def details(self) -> Mapping[str, Any]:
        data = self.data
        facts = {"size": len(data.stops), "vehicles": len(data.fleet), "distances": data.distances.in_words()}
        return {**facts, **data.facts, **({"routes": "open"} if data.open else {})}

    def read_solution(self, path: Path) -> Array:
        routes = solutions.read_routes(path, self.data)
        return super().read_solution(path) if routes is None else self.parse(routes)

    def write_solution(self, row: Array, path: Path) -> None:
        separator = solutions.SEPARATORS.get(path.suffix.lower())
        if len(self.decisions) > 1 or path.suffix.lower() == ".json":
            super().write_solution(row, path)
        elif separator:
            write_atomically(path, solutions.stop_table(self.data, self.routes(row), separator))
        else:
            routes = [[self.place(id_) for id_ in route] for route in self.export(row)]
            write_atomically(path, solutions.sol_file(routes, self.assess(row).objective))

    def _travel(self, matrix: Array | None) -> Expression:
        stops = self.stops
        if matrix is None:
            legs: Expression = self.data.distances.between(stops.previous, stops, self.table)
            return legs
        if not (is_road := np.isfinite(matrix)).all():
            self.require("roads", self.table(is_road)[stops.previous, stops])
            matrix = np.where(is_road, matrix, matrix[is_road].max())
        return self.table(_exact(matrix))[stops.previous, stops]

    def _state_costs(self, legs: Expression, optional: bool) -> None:
        data, fleet, stops = self.data, self.data.fleet, self.stops
        priced = (
            legs.sum(axis=1)
            if (fleet.distance_cost == 1).all()
            else _exact(fleet.distance_cost) * legs.sum(axis=1)
        )
        self.minimize("distance", self._unscaled(priced.sum()))
        if fleet.fixed_cost.any():
            self.minimize("vehicles", (_exact(fleet.fixed_cost) * stops.used).sum())
        if optional and data.prize is not None:
            required = np.isinf(prize := data.prize[data.stops])
            self.minimize("prizes lost", (_exact(np.where(required, 0, prize)) * stops.left_out).sum())
            if required.any():
                self.require("required stops", ~(stops.left_out & required))

    def _state_loads(self) -> None:
        data, stops = self.data, self.stops
        demands = [self.table(_exact(column))[stops] for column in data.demand.T]
        self.load = demands[0].sum(axis=1)
        for name, demand, capacity in zip(data.loads, demands, data.fleet.capacity.T, strict=True):
            most = demand.sum(axis=1)
            if data.pickup is not None:
                gained = (self.table(_exact(data.pickup))[stops] - demand).cumsum(axis=1)
                most = most + np.maximum(gained.max(axis=1), 0)
            if np.isfinite(capacity).any():
                rule = "capacity" if len(demands) == 1 else f"capacity ({name})"
                self.require(rule, most <= _exact(np.minimum(capacity, _NEVER)))

    def _state_times(self, legs: Expression, lateness_cost: float | None) -> None:
        data, stops, nothing = self.data, self.stops, np.zeros(len(self.data.ids))
        if data.durations is not None:
            legs = self.table(self._scaled(data.durations))[stops.previous, stops]
        service, opens = (self._scaled(nothing if v is None else v) for v in (data.service, data.opens))
        travel = legs if data.speed == 1 else legs / data.speed
        busy = self.table(service)[stops.previous] + travel
        times = scan(
            lambda time, busy, opens: np.maximum(time + busy, opens),
            opens[data.fleet.depot],
            busy,
            self.table(opens)[stops],
        )
        serving = self.table(service)[stops]
        duration = (travel + serving).sum(axis=1)
        if data.closes is not None:
            closes = self.table(self._scaled(data.closes))[stops]
            if lateness_cost is None:
                self.require("windows", times <= closes)
            else:
                self.minimize("lateness", lateness_cost * self._unscaled(np.maximum(times - closes, 0).sum()))
            # A vehicle leaves as late as the windows allow, which saves it some waiting.
            latest_start = np.maximum((closes - np.cumsum(busy, axis=1)).min(axis=1), opens[data.fleet.depot])
            duration = np.maximum(duration, (times + serving).max(axis=1) - latest_start)
        self.times, self.duration = self._unscaled(times), self._unscaled(duration)
        if np.isfinite(data.fleet.max_duration).any():
            self.require("max duration", duration <= self._scaled(data.fleet.max_duration))

    def _scaled(self, values: Array) -> Array:
        return _exact(np.minimum(values * self._scale, _NEVER))

    def _unscaled(self, value: Expression) -> Expression:
        return value if self._scale == 1 else value / self._scale

    def _tells_vehicles_apart(self) -> bool:
        """A rule or a pin of the user's may do so too."""
        return self.data.fleet.is_mixed or not getattr(self.engine, "lists_are_alike", False)

    def _stop(self, id_: object) -> int:
        if (place := self.place(id_)) in self.data.depots:
            raise InputError(f"{id_!r} is a depot, and no stop", "give routes without their depot")
        return place

    def _indices(self, routes: Any) -> dict[str, list[list[int]]]:
        if not np.iterable(routes) or not all(np.iterable(r) and not isinstance(r, str) for r in routes):
            raise InputError(f"{routes!r:.60} is not a list of routes", "give one such as [[2, 5], [3, 4]]")
        indices = [[self._stop(id_) for id_ in route] for route in routes]
        visits = np.bincount([stop for route in indices for stop in route], minlength=len(self.data.ids))
        for stop in self.data.stops[visits[self.data.stops] != 1]:
            if visits[stop] or not self.stops.detail.optional:
                raise InputError(
                    f"stop {self.data.ids[stop]} is served {visits[stop]} times", "serve each once"
                )
        return {"routes": indices}


def _exact(values: Array) -> Array:
    """Whole numbers where they all are: those add up exactly, and sooner."""
    return (
        values.astype(np.int64)
        if (values == np.floor(values)).all() and abs(values).max() <= _NEVER
        else values
    )
