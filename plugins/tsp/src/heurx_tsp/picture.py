"""A tour on the map."""

from typing import Any

import numpy as np

from heurx import Result

from .problem import TspInstance

_MOST_DOTS = 2000


def draw(axes: Any, result: Result, instance: TspInstance) -> None:
    cities, order = instance.cities, instance.parse(result.solution)
    closed = np.append(order, order[0])
    if cities.plane is None:
        axes.step(np.arange(len(order)), cities.distances(order, closed[1:]), where="mid")
        axes.set(title="Legs of the tour", xlabel="leg", ylabel="length")
        return
    width, dots = float(np.clip(30 / len(order) ** 0.5, 0.1, 1.5)), len(order) <= _MOST_DOTS
    axes.plot(*cities.plane[closed].T, linewidth=width, marker="o" if dots else "", markersize=2 * width)
    axes.set(title="Tour", aspect="equal", xticks=[], yticks=[])
