"""The sites that the search is looking at, with the score that each last had."""

import math

import numpy as np

from heurx import Array, compiled, state

_EMPTY = -1
_UNPRICED, _NO_MOVE = -math.inf, 1e300


@compiled
class Window:
    """Slots for the sites that came in last. With a slot for every site, none ever leaves.

    Scores are the leaves of a tree of minima: node k has children 2k and 2k + 1.
    """

    sites: Array
    slot_of: Array
    tree: Array
    aside: Array
    aside_scores: Array
    asides: int = state(0)
    oldest: int = state(0)

    def holds_all(self) -> bool:
        return len(self.sites) == len(self.slot_of)

    def score(self, slot: int) -> float:
        return float(self.tree[len(self.tree) // 2 + slot])

    def most_promising(self) -> int:
        """The slot with the lowest score, or -1 if all are empty or set aside."""
        tree, node = self.tree, 1
        while 2 * node < len(tree):
            node = 2 * node + (tree[2 * node + 1] < tree[2 * node])
        return node - len(tree) // 2 if tree[1] < math.inf else _EMPTY

    def set_aside(self, slot: int, score: float) -> None:
        """Keep a slot that has just been priced out of the running, until `take_back`."""
        self.aside[self.asides], self.aside_scores[self.asides] = slot, min(score, _NO_MOVE)
        self.asides += 1
        self._set(slot, math.inf)

    def take_back(self) -> None:
        for index in range(self.asides):
            self._set(self.aside[index], self.aside_scores[index])
        self.asides = 0

    def touch(self, site: int) -> None:
        if self.slot_of[site] == _EMPTY:
            self._vacate(self.oldest)
            self.sites[self.oldest], self.slot_of[site] = site, self.oldest
            self.oldest = self.oldest + 1 if self.oldest + 1 < len(self.sites) else 0
        self._set(self.slot_of[site], _UNPRICED)

    def touch_all(self) -> None:
        for site in self.sites:
            if site != _EMPTY:
                self.touch(site)

    def reopen(self) -> None:
        """Forget every score, since the solution has been replaced."""
        if self.holds_all():
            self.touch_all()
            return
        # Slots fill from the first on, so this costs only what was used.
        for slot in range(len(self.sites)):
            if self.sites[slot] == _EMPTY:
                break
            self._vacate(slot)
            self._set(slot, math.inf)
        self.oldest = 0

    def _vacate(self, slot: int) -> None:
        if self.sites[slot] != _EMPTY:
            self.slot_of[self.sites[slot]], self.sites[slot] = _EMPTY, _EMPTY

    def _set(self, slot: int, score: float) -> None:
        tree, node = self.tree, len(self.tree) // 2 + slot
        tree[node] = score
        while node > 1:
            score, node = min(score, tree[node ^ 1]), node >> 1
            tree[node] = score


def window_of(slots: int, sites: int) -> Window:
    held, slot_of = (np.arange(n) if slots == sites else np.full(n, _EMPTY) for n in (slots, sites))
    tree = np.full(2 << (slots - 1).bit_length(), math.inf)
    return Window(held, slot_of, tree, np.zeros(slots, np.int64), np.zeros(slots))
