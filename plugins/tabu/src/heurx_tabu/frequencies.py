"""The long-term memory: how often each attribute has been added."""

from heurx import Change, Worsening, compiled

from .table import Table


@compiled
class Frequencies:
    """The penalty is in medians of the uphill moves made, so no shift or scaling of costs changes it."""

    counts: Table
    uphill: Worsening
    weight: float

    def penalty(self, change: Change) -> float:
        times = 0
        for index in range(change.adds if self.weight else 0):
            times += self.counts.get(change.added[index])
        return self.weight * times * self.uphill.median

    def record(self, change: Change, delta: float) -> None:
        if self.weight:
            self.uphill.observe(delta)
            for index in range(change.adds):
                self.counts.put(change.added[index], self.counts.get(change.added[index]) + 1)
