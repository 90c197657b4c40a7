"""The linear relaxation, in which a share of an item may be packed."""

import attrs
import numpy as np

from heurx import Array, overhead

_SOLVED_WHOLE = 2_000
_SAMPLE_STEP = 4
_REACH = 4
_TOLERANCE = 1e-4


@attrs.frozen(eq=False)
class Relaxation:
    """`duals` price a unit of each capacity. An item's reduced profit is its profit less its priced weights.

    A packing falls short of `bound` by the price of its unused room, plus the reduced profit of each item
    on which it disagrees with the relaxation. So the hard choices lie where reduced profits are near 0.
    `room` is what the relaxation leaves of each capacity.
    """

    duals: Array
    room: Array
    reduced_profits: Array
    bound: float


def relax(profits: Array, weights: Array, capacities: Array) -> Relaxation:
    """The relaxation of useful items: each has a profit, and fits alone."""
    duals, room = np.zeros(len(capacities)), capacities - weights.sum(axis=1)
    if (binding := room < 0).any():
        duals[binding], room[binding] = _duals_and_room(profits, weights[binding], capacities[binding])
    reduced = profits - duals @ weights
    # Any duals give a valid bound this way, however roughly they were found.
    return Relaxation(duals, room, reduced, float(duals @ capacities + reduced[reduced > 0].sum()))


def _duals_and_room(profits: Array, weights: Array, capacities: Array) -> tuple[Array, Array]:
    if len(capacities) == 1:
        return np.array([_break_ratio(profits, weights[0], capacities[0])]), np.zeros(1)
    whole = max(_SOLVED_WHOLE, 2 * _SAMPLE_STEP * len(capacities))
    if len(profits) <= whole:
        return _solved(profits, weights, capacities)
    sample = np.random.default_rng(0).permutation(len(profits))[: len(profits) // _SAMPLE_STEP]
    duals, _ = _duals_and_room(profits[sample], weights[:, sample], capacities / _SAMPLE_STEP)
    return _sifted(profits, weights, capacities, duals)


def _sifted(profits: Array, weights: Array, capacities: Array, rough_duals: Array) -> tuple[Array, Array]:
    """Solve for the items near the break alone, and take in more until the duals agree on all the others."""
    order = np.argsort(rough_duals @ weights / profits, kind="stable")
    fitting = count_fitting(weights[:, order], capacities)
    reach = int(_REACH * np.sqrt(len(profits) * len(capacities)))
    while True:
        packed, unsettled, left_out = np.split(order, [max(0, fitting - reach), fitting + reach])
        room = capacities - weights[:, packed].sum(axis=1)
        duals, room = _solved(profits[unsettled], weights[:, unsettled], room)
        reduced = profits - duals @ weights
        misjudged = np.maximum(-reduced[packed], 0).sum() + np.maximum(reduced[left_out], 0).sum()
        if misjudged <= _TOLERANCE * profits.mean():
            return duals, room
        reach *= 2


def count_fitting(weights: Array, capacities: Array) -> int:
    """How many items, from the first on, fit together."""
    return int((np.cumsum(weights, axis=1) <= capacities[:, None]).all(axis=0).sum())


def _break_ratio(profits: Array, weights: Array, capacity: float) -> float:
    """Dantzig's rule: the profit per weight of the first item, in that order, which does not fit."""
    order = np.argsort(weights / profits, kind="stable")
    fitting = int(np.searchsorted(np.cumsum(weights[order]), capacity, side="right"))
    item = order[min(fitting, len(order) - 1)]
    return float(profits[item] / weights[item])


def _solved(profits: Array, weights: Array, capacities: Array) -> tuple[Array, Array]:
    with overhead():  # slow to import, and one constraint does without
        from scipy.optimize import linprog

    unit, row_units = profits.max(), np.maximum(weights.max(axis=1), 1)
    rows, limits = weights / row_units[:, None], capacities / row_units
    solved = linprog(-profits / unit, rows, limits, bounds=(0, 1), options={"presolve": False})
    return np.maximum(-solved.ineqlin.marginals, 0) * unit / row_units, solved.slack * row_units
