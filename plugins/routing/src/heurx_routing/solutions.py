"""Solution files: CVRPLIB's .sol, and a table of each vehicle's stops and times."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from heurx import Array, InputError
from heurx.files import as_text, csv_text, read_table, read_text

from .data import RoutingData

SEPARATORS = {".csv": ",", ".tsv": "\t"}
_ROUTE = re.compile(r"^[ \t]*route[ \t]*#?[ \t]*\d*[ \t]*:(.*)$", re.I | re.M)


def plain(value: float) -> float:
    return int(value) if value == int(value) and abs(value) < 2**53 else value


def sol_file(routes: Sequence[Sequence[int]], cost: float) -> str:
    """The format counts places from 0, in the order of the instance, whatever their ids."""
    lines = [" ".join([f"Route #{number}:", *map(str, route)]) for number, route in enumerate(routes, 1)]
    return "\n".join([*lines, f"Cost {cost:.15g}", ""])


def read_routes(path: Path, data: RoutingData) -> list[list[Any]] | None:
    """The ids on each route of a .sol file or a table of stops; None for any other file."""
    if path.suffix.lower() in (*SEPARATORS, ".xlsx"):
        return _from_table(path, data)
    text = read_text(path)
    routes = [line.split() for line in _ROUTE.findall(text)]
    for word in (word for route in routes for word in route):
        if not (word.isdecimal() and len(word) < 10 and int(word) < len(data.ids)):
            problem = f"{path} has {word[:40]!r} on a route"
            raise InputError(problem, f"a .sol file numbers the places from 0 to {len(data.ids) - 1}")
    is_sol = routes or text.lstrip().lower().startswith("cost")
    return [[data.ids[int(word)] for word in route] for route in routes] if is_sol else None


def _from_table(path: Path, data: RoutingData) -> list[list[Any]]:
    table = read_table(path, expect=["vehicle", "stop"])
    vehicles, ids = table.column("vehicle"), {as_text(str(id_)): id_ for id_ in data.ids}
    depots, routes = set(data.ids[data.depots]), [[] for _ in range(len(data.fleet))]  # type: ignore[var-annotated]
    for row, (vehicle, cell) in enumerate(zip(vehicles.integers(), table.column("stop").cells, strict=True)):
        if not 1 <= vehicle <= len(routes):
            raise vehicles.error(
                row, f"there is no vehicle {vehicle}", f"number them from 1 to {len(routes)}"
            )
        routes[vehicle - 1] += [stop for stop in [ids.get(cell, cell)] if stop not in depots]
    return routes


def stop_table(data: RoutingData, routes: Sequence[Sequence[int]], separator: str) -> str:
    """A row for each visit, the depot's included. A load is what is on board after the visit."""
    numbers = [number for number, route in enumerate(routes) if route]
    rows = [row for number in numbers for row in _visits(data, number, routes[number])]
    return csv_text(
        [list(rows[0]) if rows else ["vehicle", "stop"], *(row.values() for row in rows)], separator
    )


def _visits(data: RoutingData, vehicle: int, route: Sequence[int]) -> Iterator[dict[str, Any]]:
    depot, names = data.fleet.depot[vehicle], data.fleet.names
    places = np.array([depot, *route, *[depot] * (not data.open)])
    legs = np.append(0.0, data.distances.between(places[:-1], places[1:]))
    columns: dict[str, Any] = {"vehicle": [vehicle + 1] * len(places)}
    columns |= {"type": [names[vehicle]] * len(places)} if names else {}
    columns |= {"position": range(len(places)), "stop": data.ids[places].tolist()}
    columns |= {"name": [data.names[place] for place in places]} if data.names is not None else {}
    legs, total = legs / data.distances.scale, legs.cumsum() / data.distances.scale
    columns |= {"leg": legs.tolist(), "distance": total.tolist()}
    for name, demand in zip(data.loads, data.demand[places].T, strict=True):
        picked_up = 0 if data.pickup is None else data.pickup[places].cumsum()
        aboard = demand[::-1].cumsum()[::-1] - demand + picked_up
        columns["load" if len(data.loads) == 1 else f"load ({name})"] = aboard.tolist()
    travel = (
        legs / data.speed if data.durations is None else np.append(0, data.durations[places[:-1], places[1:]])
    )
    for name, times in _times(data, vehicle, places, travel).items():
        columns[name] = [_on_the_clock(time) for time in times] if data.clock else times.round(9).tolist()
    return (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))


def _times(data: RoutingData, vehicle: int, places: Array, travel: Array) -> dict[str, Array]:
    """A vehicle leaves when its depot opens or, if its duration is limited, late enough to wait the least."""
    service, opens = (np.zeros(len(places)) if v is None else v[places] for v in (data.service, data.opens))
    busy = (travel + np.append(0, service[:-1])).cumsum()
    waited = np.maximum.accumulate(opens - busy)
    if data.closes is not None and np.isfinite(data.fleet.max_duration[vehicle]):
        waited = np.maximum(waited, min(waited[-1], (data.closes[places] - busy).min()))
    start = busy + waited
    return {"arrival": busy + np.append(waited[0], waited[:-1]), "start": start, "departure": start + service}


def _on_the_clock(minutes: float) -> str:
    if not np.isfinite(minutes):
        return ""
    seconds = round(60 * minutes)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
