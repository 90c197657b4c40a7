"""One way in for every kind of instance."""

import os
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from heurx import InputError, generator_named
from heurx.files import read_text, split_text

from ..data import RoutingData
from ..options import RoutingOptions
from .fleets import with_fleet
from .generators import GENERATORS
from .solomon import SOLOMON_MARK, parse_solomon
from .tables import from_table
from .vrplib import VRPLIB_MARK, parse_vrplib

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_FOR_TABLES = ("depots", "loads", "distances", "durations")


def load_data(source: Any, options: RoutingOptions, fleet: Any = None) -> RoutingData:
    """The options overrule what the source says."""
    data = with_fleet(_as_given(source, options), options, options.fleet if fleet is None else fleet)
    rounding = options.rounding or data.distances.rounding
    speed = data.speed if options.speed is None else options.speed / (60 if data.clock else 1)
    at_stops = np.isin(np.arange(len(data.ids)), data.stops)
    data = attrs.evolve(
        data,
        distances=attrs.evolve(data.distances, rounding=rounding),
        open=data.open if options.open is None else options.open,
        speed=speed,
        demand=data.demand * at_stops[:, None],
        pickup=None if data.pickup is None else data.pickup * at_stops,
        service=None if data.service is None else data.service * at_stops,
    )
    data.require_servable()
    return data


def _as_given(source: Any, options: RoutingOptions) -> RoutingData:
    if generator := generator_named(source, GENERATORS):
        return _complete(generator.generate(str(source)), options)
    if not isinstance(source, str | os.PathLike):
        return from_table(source, "the table", options)
    path = Path(source)
    name = Path(path.name.removesuffix(".gz")).stem
    if path.suffix.lower() in _WORKBOOKS:
        return from_table(path, name, options)
    text = read_text(path)
    if VRPLIB_MARK.search(text, 0, 1 << 16):
        return _complete(parse_vrplib(text, str(path), name), options)
    if SOLOMON_MARK.search(text, 0, 1 << 16):
        return _complete(parse_solomon(text, str(path), name), options)
    return from_table(split_text(text, str(path)), name, options)


def _complete(data: RoutingData, options: RoutingOptions) -> RoutingData:
    for option in (option for option in _FOR_TABLES if getattr(options, option)):
        raise InputError(
            f"{data.name} is no table of stops, so problem.{option} cannot apply", "leave it out"
        )
    return data
