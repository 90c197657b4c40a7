"""A tour on the map."""

from typing import Any

import numpy as np

from heurx import Result

from .problem import TspInstance

_MOST_DOTS = 2000


def draw(axes: Any, result: Result, instance: TspInstance) -> None:
    cities, order = instance.ends.stops, instance.ends.visits(instance.parse(result.solution))
    route = order if instance.ends.open else np.append(order, order[0])
    if cities.plane is None:
        axes.step(np.arange(len(route) - 1), cities.distances(route[:-1], route[1:]), where="mid")
        axes.set(title="Legs of the tour", xlabel="leg", ylabel="length")
        return
    width, dots = float(np.clip(30 / len(order) ** 0.5, 0.1, 1.5)), len(order) <= _MOST_DOTS
    axes.plot(*cities.plane[route].T, linewidth=width, marker="o" if dots else "", markersize=2 * width)
    axes.set(title="Tour", aspect="equal", xticks=[], yticks=[])
