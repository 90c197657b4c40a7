"""Random rows, genes and a crossover for a model that has several decisions."""

from typing import Any

import numpy as np

from heurx import Array, Rng, Scene, compiled, component


@component
class RandomDecisions:
    """Each decision is drawn at random, on its own."""

    def build(self, scene: Scene) -> "Segments":
        return segments_of(scene.instance.encoding)


@component
class ByDecision:
    """Uniform crossover on each decision of labels, and order crossover on each order."""

    def build(self, scene: Scene) -> "Segments":
        return segments_of(scene.instance.encoding)


def segments_of(joint: Any) -> "Segments":
    members = joint.members.values()
    counts = [{"integers": getattr(each, "count", 0), "bits": 2}.get(each.name, 0) for each in members]
    starts = np.cumsum([0, *(each.size for each in members)])
    return Segments(starts, np.array(counts), np.zeros(joint.size, np.bool_))


@compiled
class Segments:
    """Decision d lies from `starts[d]` on, and has `counts[d]` labels; 0 stands for an order."""

    starts: Array
    counts: Array
    taken: Array

    def construct(self, row: Array, rng: Rng) -> None:
        for decision in range(len(self.counts)):
            segment, count = row[self.starts[decision] : self.starts[decision + 1]], self.counts[decision]
            for index in range(len(segment)):
                segment[index] = rng.below(count) if count else index
            if not count:
                rng.shuffle(segment)

    def vary(self, row: Array, gene: int, trial: int, rng: Rng) -> bool:
        decision = 0
        while gene >= self.starts[decision + 1]:
            decision += 1
        count, later = self.counts[decision], self.starts[decision + 1] - gene - 1
        if trial >= (count - 1 if count else later):
            return False
        if count:
            row[gene] = (row[gene] + 1 + rng.below(count - 1)) % count
        else:
            other = gene + 1 + rng.below(later)
            row[gene], row[other] = row[other], row[gene]
        return True

    def cross(self, first: Array, second: Array, child: Array, rng: Rng) -> None:
        for decision in range(len(self.counts)):
            start, stop = self.starts[decision], self.starts[decision + 1]
            if self.counts[decision]:
                for index in range(start, stop):
                    child[index] = first[index] if rng.below(2) else second[index]
            else:
                self._cross_orders(first[start:stop], second[start:stop], child[start:stop], rng)

    def _cross_orders(self, first: Array, second: Array, child: Array, rng: Rng) -> None:
        """A stretch of the first parent stays in place, and the other items follow the second's order."""
        one, other = rng.below(len(first) + 1), rng.below(len(first) + 1)
        for index in range(len(first)):
            self.taken[first[index]] = min(one, other) <= index < max(one, other)
        source = 0
        for index in range(len(first)):
            if self.taken[first[index]]:
                child[index] = first[index]
            else:
                while self.taken[second[source]]:
                    source += 1
                child[index] = second[source]
                source += 1
