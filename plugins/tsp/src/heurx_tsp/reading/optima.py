"""Proven optima of TSPLIB instances, recognised by their content and never by their name."""

import csv
import hashlib
from functools import cache
from importlib.resources import files

import numpy as np

from ..cities import Cities


def fingerprint(cities: Cities) -> str:
    """A digest of all that decides the optimum: the metric, its data and the fixed edges."""
    data = cities.points if cities.matrix is None else cities.matrix
    assert data is not None
    digest = hashlib.sha256(f"{cities.metric} {data.shape} {cities.fixed_edges.tolist()}".encode())
    digest.update(np.ascontiguousarray(data + 0.0, "<f8").data)  # adding 0 turns -0 into 0
    return digest.hexdigest()[:32]


def known_optimum(cities: Cities) -> float | None:
    """The length of a shortest tour, if these are the cities of a solved TSPLIB instance."""
    of_this_size = _optima().get(len(cities))
    return of_this_size.get(fingerprint(cities)) if of_this_size else None


@cache
def _optima() -> dict[int, dict[str, float]]:
    by_size: dict[int, dict[str, float]] = {}
    for row in csv.DictReader(files(__package__).joinpath("optima.csv").read_text("utf-8").splitlines()):
        by_size.setdefault(int(row["cities"]), {})[row["fingerprint"]] = float(row["optimum"])
    return by_size
