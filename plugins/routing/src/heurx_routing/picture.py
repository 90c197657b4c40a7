"""Routes on the map."""

from typing import Any

import numpy as np

from heurx import Result

from .model import RoutingModel


def draw(axes: Any, result: Result, instance: RoutingModel) -> None:
    data, points = instance.data, instance.data.distances.points
    routes = instance.routes(instance.parse(result.solution))
    paths = [
        np.array([depot, *route, *[depot] * (not data.open)])
        for depot, route in zip(data.fleet.depot, routes, strict=True)
        if route
    ]
    if points is None:
        lengths = [data.distances.between(path[:-1], path[1:]).sum() / data.distances.scale for path in paths]
        axes.bar(np.arange(1, len(paths) + 1), lengths)
        axes.set(title="Routes", xlabel="route", ylabel="distance")
        return
    plane = points[:, :2]
    if data.distances.on_earth:
        east = (points[:, 1] - points[0, 1] + 180) % 360 - 180
        plane = np.stack([east * np.cos(np.radians(points[:, 0].mean())), points[:, 0]], axis=1)
    width = float(np.clip(15 / len(plane) ** 0.5, 0.2, 1.5))
    axes.plot(*plane.T, "x", color="0.6", markersize=2 * width, markeredgewidth=width / 2)
    for path in paths:
        # The legs from and to the depot are faint, or they would hide the rest.
        (faint,) = axes.plot(*plane[path].T, linewidth=width / 2, alpha=0.3)
        axes.plot(
            *plane[path[1 : None if data.open else -1]].T,
            "o-",
            color=faint.get_color(),
            linewidth=width,
            markersize=2.5 * width,
        )
    axes.plot(*plane[data.depots].T, "ks", markersize=6)
    axes.set(title="Routes", aspect="equal", xticks=[], yticks=[])
