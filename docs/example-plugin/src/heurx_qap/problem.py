"""Place n facilities so that the sum of flow times distance, over all pairs, is least."""

from pathlib import Path
from typing import Any

import numpy as np

import heurx
from heurx import Array
from heurx.files import read_text


@heurx.component
class Qap:
    """An instance is a QAPLIB file or a pair of matrices, flows and distances; neither need be symmetric."""

    def load(self, source: Any) -> "QapInstance":
        if source is None:
            return QapInstance("random-20", np.random.default_rng(0).integers(10, size=(2, 20, 20)))
        name = Path(source).stem if isinstance(source, str) else "matrices"
        try:
            matrices = _read_qaplib(source) if isinstance(source, str) else np.array(source, np.float64)
            if matrices.shape != (2, *matrices.shape[-1:] * 2) or not matrices.size:
                raise ValueError(f"the data has the shape {matrices.shape}")
            if not np.abs(matrices).max() < 2**50 or abs(matrices[0]).sum() * abs(matrices[1]).max() > 2**50:
                raise ValueError("a number is not finite, or too large for exact sums")
        except heurx.InputError:
            raise
        except (ValueError, TypeError) as error:
            raise heurx.InputError(f"{name}: {error}", "give n, then two n by n matrices") from None
        return QapInstance(name, matrices)


def _read_qaplib(path: str) -> Array:
    size, *numbers = read_text(Path(path)).split() or ["0"]
    if len(numbers) != 2 * int(size) ** 2:
        raise ValueError(f"n is {size}, so {2 * int(size) ** 2} numbers should follow, not {len(numbers)}")
    return np.array(numbers, np.float64).reshape(2, int(size), int(size))


class QapInstance(heurx.Instance):
    def __init__(self, name: str, matrices: Array) -> None:
        self.flows, self.distances = np.ascontiguousarray(matrices, np.float64)
        self.name, self.encoding = name, heurx.Permutation(len(self.flows))

    def solution(self) -> "Layout":
        return Layout(self.encoding.row(), self.flows, self.distances)

    def defaults(self, search: str, budget: heurx.Budget) -> dict[str, Any]:
        size = self.encoding.size
        return {
            "neighbourhood": "swap",
            "local-search": "swap",
            "crossover": "uniform",
            "sa.initial_acceptance": 0.1,
            "sa.cooling_range": 10,
            "tabu.return_after": 1 + size // 4,
            "tabu.diversification": 1 + size // 4,
            "tabu.slack": 0.5,
            "attributes.rule": "all",
        }

    def recommendations(self, budget: heurx.Budget) -> list[str]:
        return ["tabu", "sa"]


@heurx.compiled
class Layout(heurx.Solution):
    """`values[facility]` is its location. `version` changes whenever they do, for those who cache."""

    flows: Array
    distances: Array
    version: int = heurx.state(0)

    def evaluate(self) -> float:
        total, places = 0.0, self.values
        for first in range(len(places)):
            for second in range(len(places)):
                total += self.flows[first, second] * self.distances[places[first], places[second]]
        return total

    def refresh(self) -> None:
        self.version += 1
