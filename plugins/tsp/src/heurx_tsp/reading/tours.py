"""Tours as users hold them: lists of city ids, and TSPLIB's .tour files."""

import os
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from heurx.errors import InputError
from heurx.files import read_text

from ..cities import Cities
from .sections import split_sections


def read_tour(path: str | os.PathLike[str], cities: Cities) -> NDArray[np.int32]:
    """The first tour of a .tour file, as city indices."""
    section = split_sections(str(path), read_text(path), ["TOUR_SECTION"])["TOUR_SECTION"]
    numbers = section.numbers()
    numbers = numbers[: np.append(numbers, -1).tolist().index(-1)]
    known = _numbers_in_files(cities)
    if len(unknown := np.flatnonzero(~np.isin(numbers, known))):
        problem = f"{cities.name} has no city {numbers[unknown[0]]:.15g}"
        raise section.error(problem, "give a tour of this instance", unknown[0])
    return _order(numbers.astype(np.int64).tolist(), known, cities, section.where)


def order_of_ids(ids: Iterable[Any], cities: Cities, where: str = "the tour") -> NDArray[np.int32]:
    """The city indices of a tour that is given by ids, as results give it."""
    return _order(list(ids), cities.ids, cities, where)


def format_tour(order: ArrayLike, cities: Cities) -> str:
    """The text of a .tour file."""
    numbers = _numbers_in_files(cities)[np.asarray(order)].tolist()
    lines = [
        f"NAME : {' '.join(cities.name.split())}.tour",
        f"COMMENT : Length {cities.tour_length(order):.15g}",
        "TYPE : TOUR",
        f"DIMENSION : {len(numbers)}",
        "TOUR_SECTION",
    ]
    return "\n".join([*lines, *map(str, numbers), "-1", "EOF", ""])


def _numbers_in_files(cities: Cities) -> NDArray[np.int64]:
    """The format wants positive numbers, so cities with other ids go by their row, from 1."""
    if cities.ids.dtype.kind == "i" and 0 < cities.ids.min() <= cities.ids.max() < 2**53:
        return cities.ids
    return np.arange(1, len(cities) + 1)


def _order(visits: list[Any], known: NDArray[Any], cities: Cities, where: str) -> NDArray[np.int32]:
    if len(visits) == len(known) + 1 and visits[0] == visits[-1]:
        visits = visits[:-1]
    index = {city: place for place, city in enumerate(known.tolist())}
    fix = f"list each of the {len(known):,} cities of {cities.name} once"
    try:
        order = np.array([index[city] for city in visits], np.int32)
    except (KeyError, TypeError) as error:
        raise InputError(f"{where}: there is no such city: {error}", fix) from None
    counts = np.bincount(order, minlength=len(known))
    if len(wrong := np.flatnonzero(counts != 1)):
        raise InputError(f"{where}: city {known[wrong[0]]} is visited {counts[wrong[0]]} times", fix)
    if len(lacking := cities.missing_fixed_edges(order)):
        tail, head = known[lacking[0]]
        raise InputError(f"{where}: the fixed edge {tail}-{head} is missing", "give a tour that has it")
    return order
