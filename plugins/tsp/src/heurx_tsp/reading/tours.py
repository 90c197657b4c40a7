"""Tours as users hold them: lists of city ids, and TSPLIB's .tour files."""

import os
import re
from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from heurx.errors import InputError
from heurx.files import as_text, read_text

from ..cities import Cities
from .label_lists import listed_labels
from .sections import split_sections

_TOUR_SECTION = re.compile(r"^[ \t]*TOUR_SECTION", re.IGNORECASE | re.MULTILINE)


def read_tour(path: str | os.PathLike[str], cities: Cities) -> NDArray[np.int32]:
    """The first tour of a .tour file, or the one in a list of labels, as city indices."""
    text = read_text(path)
    if not _TOUR_SECTION.search(text):
        places = CityFinder(cities.ids, cities.names)
        labels = listed_labels(text, str(path), lambda label: places.find(label) is not None)
        return order_of_ids(labels, cities, str(path))
    section = split_sections(str(path), text, ["TOUR_SECTION"])["TOUR_SECTION"]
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


def format_tour(order: ArrayLike, cities: Cities, length: float | None = None) -> str:
    """The text of a .tour file. `length` is by default that of the closed tour."""
    numbers = _numbers_in_files(cities)[np.asarray(order)].tolist()
    lines = [
        f"NAME : {' '.join(cities.name.split())}.tour",
        f"COMMENT : Length {cities.tour_length(order) if length is None else length:.15g}",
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


class CityFinder:
    """Finds a city by its id or name, also where a number is written as text or a word in another case."""

    def __init__(self, ids: NDArray[Any], names: NDArray[Any] | None = None) -> None:
        self._exact = {city: place for place, city in enumerate(ids.tolist())}
        self._names = [] if names is None else names.tolist()

    def find(self, label: object) -> int | None:
        place = self._exact.get(label) if isinstance(label, Hashable) else None
        return self._loose.get(str(label).strip().casefold()) if place is None else place

    @cached_property
    def _loose(self) -> dict[str, int | None]:
        """None where two cities are then alike. A saved table may have put an apostrophe before a label."""
        loose: dict[str, int | None] = {}
        for labels in self._names, self._exact:
            found: dict[str, int | None] = {}
            for place, key in enumerate(str(label).casefold() for label in labels):
                found[key] = found[as_text(key)] = None if key in found else place
            loose |= found
        return loose


def _order(visits: list[Any], known: NDArray[Any], cities: Cities, where: str) -> NDArray[np.int32]:
    found = list(map(CityFinder(known, cities.names).find, visits))
    fix = f"list each of the {len(known):,} cities of {cities.name} once"
    if None in found:
        raise InputError(f"{where}: there is no such city: {visits[found.index(None)]!r:.60}", fix)
    returns = len(found) == len(known) + 1 and found[0] == found[-1]
    order = np.array(found[:-1] if returns else found, np.int32)
    counts = np.bincount(order, minlength=len(known))
    if len(wrong := np.flatnonzero(counts != 1)):
        raise InputError(f"{where}: city {known[wrong[0]]} is visited {counts[wrong[0]]} times", fix)
    if len(lacking := cities.missing_fixed_edges(order)):
        tail, head = known[lacking[0]]
        raise InputError(f"{where}: the fixed edge {tail}-{head} is missing", "give a tour that has it")
    return order
