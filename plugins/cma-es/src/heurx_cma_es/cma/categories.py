"""The distribution that choices, labels and bits are drawn from (as in CatCMA; Hamano and others 2024)."""

import numpy as np

from heurx import Array

_SHARE_WITH_A_CHANGE = 0.2


class Categories:
    """A probability for each option of each value. None falls so low that it is never tried again."""

    def __init__(self, counts: Array, recombination: Array, first: Array | None) -> None:
        self.counts, self.recombination = counts.astype(int), recombination
        self._exists = np.arange(self.counts.max()) < self.counts[:, None]
        self.chances = self._exists / self.counts[:, None]
        self._others = 1 - (1 - _SHARE_WITH_A_CHANGE) ** (1 / len(counts))
        self._rate = min(0.5, 0.1 / np.sum(recombination**2) / np.sqrt(np.sum(self.counts - 1)))
        if first is not None:
            self._move_towards(first[None], np.ones(1), self._rate)

    def draw(self, population: int, generator: np.random.Generator) -> Array:
        """Stratified, so that an option with a chance of one in ten is in every population of ten."""
        strata = generator.permuted(np.tile(np.arange(population), (len(self.counts), 1)), axis=1)
        draws = (strata + generator.random(strata.shape)) / population
        labels = [np.searchsorted(ends, own) for ends, own in zip(self.chances.cumsum(1), draws, strict=True)]
        return np.minimum(np.transpose(labels), self.counts - 1).astype(np.float64)  # type: ignore[no-any-return]

    def likeliest(self) -> Array:
        return self.chances.argmax(axis=1).astype(np.float64)  # type: ignore[no-any-return]

    def learn(self, labels: Array, order: Array) -> None:
        self._move_towards(labels[order[: len(self.recombination)]], self.recombination, self._rate)

    def _move_towards(self, labels: Array, weights: Array, rate: float) -> None:
        chances = (1 - rate) * self.chances
        np.add.at(chances, (np.arange(len(chances)), labels.astype(int)), rate * weights[:, None])
        chances = np.maximum(chances, self._exists * self._others / (self.counts[:, None] - 1))
        self.chances = chances / chances.sum(axis=1, keepdims=True)
