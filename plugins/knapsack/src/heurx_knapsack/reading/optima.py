"""Published values of benchmark instances, recognised by their content and never by their name."""

import csv
import hashlib
from functools import cache
from importlib.resources import files

import numpy as np

from ..items import Items


def fingerprint(items: Items) -> str:
    digest = hashlib.sha256(str(items.weights.shape).encode())
    for values in (items.profits, items.weights, items.capacities):
        digest.update(np.ascontiguousarray(values, "<f8").data)
    return digest.hexdigest()[:24]


def published(digest: str) -> tuple[float, bool] | None:
    """The best published profit for the items with this fingerprint, and whether it is proven optimal."""
    return _published().get(digest)


@cache
def _published() -> dict[str, tuple[float, bool]]:
    rows = csv.DictReader(files(__package__).joinpath("optima.csv").read_text("utf-8").splitlines())
    return {row["fingerprint"]: (float(row["profit"]), row["status"] == "proven") for row in rows}
