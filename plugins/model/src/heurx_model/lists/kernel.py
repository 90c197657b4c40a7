"""The lists and their caches. A subclass that is generated for each model does the arithmetic."""

import math

from heurx import Array, Rng, compiled, helper, state

# What is left of a real violation that has been taken away again, relative to what it was.
_ROUNDING = 1e-10


@helper
def settled(total: float, change: float) -> float:
    """A sum of real violations must come back to exactly 0."""
    return 0.0 if abs(total + change) <= _ROUNDING * abs(total) else total + change


@compiled
class Kernel:
    """Lists are linked nodes: first the items, then a head for each list, then a tail for each.

    For each node, `states` has what scans carry after it, and `shares` what it adds to its list's `sums`.
    `values` has each measure of each list, and `totals` each measure of the whole solution.
    """

    items: int
    count: int
    labels: Array
    following: Array
    preceding: Array
    homes: Array
    sizes: Array
    states: Array
    shares: Array
    sums: Array
    values: Array
    totals: Array
    layout: Array
    """For each group of several measures: how many, and its first measure, sum and state."""

    prices: Array
    """What a unit of each measure costs. Above its `knees`, a value also costs `curves` times the square."""
    curves: Array
    knees: Array
    fresh: Array
    trial: Array
    """The values of the list that is being probed, and the totals, as they would be."""
    least: float = state(math.inf)
    place: int = state(-1)
    harm: float = state(0.0)
    """The price of the cheapest place so far, the node that it follows, and how far it breaks rules."""
    derived: float = state(0.0)
    floor_after_items: float = state(0.0)
    floor_after_links: float = state(0.0)
    """The most that later stages of a price have lately taken off it. They bound what is not yet priced."""

    def rewalk(self, number: int, node: int, last: int) -> None:
        """Update all that follows a node: up to `last`, and on until the scans are as they were."""

    def relate(self, item: int, number: int, totals: Array, sign: float) -> float:
        """Add the elements that an item completes by being in a list to the totals; return their price."""
        return 0.0

    def derive(self, number: int, totals: Array) -> float:
        """Fill in the measures that read others, with `fresh` values for one list; return their price."""
        return 0.0

    def probe(self, item: int, number: int, node: int, stop: int, blink: float, rng: Rng) -> None:
        """Price the item behind each node from one up to `stop`, and note any place cheaper than `least`."""

    def distance(self, item: int, other: int) -> float:
        """What it costs for one item to follow another, as a measure of how unrelated they are."""
        return 0.0

    def curve(self, measure: int, value: float) -> float:
        above = max(0.0, value - self.knees[measure])
        return float(self.curves[measure] * above * above)
