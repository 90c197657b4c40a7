"""An instance as the moves see it: exact arrays, an order of merit and a core."""

import attrs
import numpy as np

from heurx import Array

from ..items import Items
from .core import choose_core
from .exact import summable_profits, whole_weights
from .relaxation import Relaxation, count_fitting, relax

# Capacities that the relaxation does not use up still break ties in the order.
_TIE_BREAK = 1e-6


@attrs.frozen(eq=False, kw_only=True)
class Model:
    """Read-only float64 arrays. Weights and capacities are whole, in a unit of each constraint's own.

    Index n is one more item, `nothing`, without profit or weight: exchanging an item for it is a flip.
    """

    profits: Array
    weights: Array
    """By item, then constraint."""
    weights_by_constraint: Array
    capacities: Array
    relaxation: Relaxation
    reduced_profits: Array
    costliness: Array
    """Priced weight per unit of profit; the break is at 1."""
    order: Array
    """The items that have a profit and fit alone, least costly first."""
    useless: Array
    favoured: Array
    """For each item, whether it comes before the break: the first in `order` that no longer fits."""
    core: Array
    """The items near the break, in the same order."""
    spreads: Array
    """For each constraint, the standard deviation of the core's weights."""
    prices: Array
    """The duals, evened out so that every constraint has a price."""

    @property
    def nothing(self) -> int:
        return len(self.profits) - 1

    @property
    def binding(self) -> int:
        """How many capacities the relaxation uses up."""
        return int(np.count_nonzero(self.relaxation.duals))

    @property
    def usual_room(self) -> float:
        """The room that good packings leave, in spreads: the more constraints, the harder all are to fill."""
        return min(1.0, max(0, self.binding - 1) / 9)

    @property
    def usual_credit(self) -> float:
        """The share of the price of unused room that a further move can be expected to win back."""
        return 0.97 - 0.22 * self.usual_room


def model_of(items: Items, core_size: int | None) -> Model:
    rows = [whole_weights(row, limit) for row, limit in zip(items.weights, items.capacities, strict=True)]
    weights, capacities = np.array([np.append(row, 0) for row, _ in rows]), np.array([c for _, c in rows])
    profits = np.append(summable_profits(items.profits), 0)
    is_useful = (profits > 0) & (weights <= capacities[:, None]).all(axis=0)
    useful = np.flatnonzero(is_useful)
    relaxation = relax(profits[useful], weights[:, useful], capacities)
    duals = relaxation.duals
    worth = _TIE_BREAK * max(duals @ capacities, profits.max()) / np.maximum(capacities, 1) / len(duals)
    costliness = np.where(duals > 0, duals, worth) @ weights / np.where(is_useful, profits, 1)
    order = useful[np.argsort(costliness[useful], kind="stable")]
    fitting = count_fitting(weights[:, order], capacities)
    favoured = np.zeros(len(profits), np.bool_)
    favoured[order[:fitting]] = True
    reduced = profits - duals @ weights
    gap = relaxation.bound - profits[favoured].sum()
    core = order[choose_core(reduced[order], fitting, gap, int((duals > 0).sum()), core_size)]
    spreads = _spreads(weights[:, core])
    return Model(
        profits=profits,
        weights=np.ascontiguousarray(weights.T),
        weights_by_constraint=weights,
        capacities=capacities,
        relaxation=relaxation,
        reduced_profits=reduced,
        costliness=costliness,
        order=order.astype(np.int32),
        useless=np.flatnonzero(~is_useful[:-1]).astype(np.int32),
        favoured=favoured,
        core=core.astype(np.int32),
        spreads=spreads,
        prices=(duals + (np.mean(duals * spreads) or profits.max()) / spreads) / 2,
    )


def _spreads(weights: Array) -> Array:
    """Where weights are all alike, as in a limit on the count, flips still move the load by one of them."""
    if not weights.size:
        return np.ones(len(weights))
    spreads: Array = np.maximum(np.maximum(weights.std(axis=1), weights.mean(axis=1) / 4), 1e-3)
    return spreads
