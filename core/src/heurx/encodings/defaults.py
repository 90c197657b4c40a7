"""What suits each search when nothing is known of a problem but its encoding."""

from typing import Any


def for_permutations(search: str, size: int) -> dict[str, Any]:
    """Whether position, precedence or adjacency matters is unknown, so there is a move for each."""
    return _start(search) | {"neighbourhood": "swap,insert,reverse", "crossover": "order"}


def for_bits(search: str, size: int) -> dict[str, Any]:
    return _start(search) | {"neighbourhood": "flip:0.7,exchange:0.3", "crossover": "uniform"}


def for_reals(search: str, size: int) -> dict[str, Any]:
    return _start(search) | {"neighbourhood": "step,direction", "perturbation": "leap", "crossover": "blend"}


def _start(search: str) -> dict[str, Any]:
    return {"construction": "grasp" if search == "grasp" else "random"}
