"""A picture of the packing."""

from typing import Any

import numpy as np

from heurx import Result

from .instance import KnapsackInstance

_MOST_AS_VECTORS = 3_000


def draw_packing(axes: Any, result: Result, instance: KnapsackInstance) -> None:
    """Every item by weight and profit. The relaxation packs those above the line; rings mark where the
    packing differs from it. Several weights are added up at the relaxation's prices.
    """
    items, model = instance.items, instance.model
    packed = instance.parse(result.solution).astype(bool)
    priced = (model.profits - model.reduced_profits)[:-1]
    is_priced = len(items.weights) > 1 and model.binding > 0
    weights = priced if is_priced else items.weights.sum(axis=0)
    area = float(np.clip(6_000 / len(items), 2, 30))
    style = {"s": area, "linewidths": 0, "rasterized": len(items) > _MOST_AS_VECTORS}
    for shown, colour, label in ((~packed, "0.72", "left out"), (packed, "C0", "packed")):
        axes.scatter(
            weights[shown], items.profits[shown], c=colour, label=f"{label} ({shown.sum():,})", **style
        )
    if model.binding:
        profit_range = axes.get_ylim()
        ends = [np.argmin(priced), np.argmax(priced)]
        axes.plot(weights[ends], priced[ends], "--", c="0.3", lw=0.8, label="break")
        reduced = model.reduced_profits[:-1]
        against = (packed != (reduced > 0)) & (np.abs(reduced) > 1e-9 * np.abs(items.profits))
        ring = style | {"s": 3 * area + 12, "linewidths": 1, "facecolors": "none", "edgecolors": "C1"}
        axes.scatter(weights[against], items.profits[against], label="against the relaxation", **ring)
        axes.set_ylim(profit_range)
    used = items.weights[:, packed].sum(axis=1) / np.maximum(items.capacities, 1e-300)
    fullness = f"{used[0]:.2%}" if len(used) == 1 else f"{used.min():.1%} to {used.max():.1%}"
    axes.set_title(f"Profit {result.objective:,}; {fullness} full")
    axes.set_xlabel("Weights, priced by the duals" if is_priced else "Weight")
    axes.set_ylabel("Profit")
    axes.legend(loc="best" if len(items) <= _MOST_AS_VECTORS else "upper left", fontsize="small")
