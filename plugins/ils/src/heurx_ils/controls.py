"""What iterated local search learns as it goes: how hard to perturb, and how much worse is tolerable."""

import math

from heurx import Run, compiled, state

_MEDIAN_STEP = 1.02
# A worse solution is worth taking only if its every part will be revisited about this often.
_VISITS_TO_RECOVER = 10.0


@compiled
class Strength:
    """The moves in a perturbation: one more after a descent has undone it, and otherwise one fewer."""

    moves: int
    fewest: int
    most: int

    def observe(self, delta: float) -> None:
        self.moves = min(self.moves + 1, self.most) if delta == 0 else max(self.moves - 1, self.fewest)


@compiled
class Thermostat:
    """A temperature that falls to zero with the budget, unless `constant` is a number."""

    run: Run
    heat: float
    constant: float
    size: int
    median: float = state(0.0)
    """A running estimate of the median worsening; a mean would be ruled by a few huge ones."""
    observed: int = state(0)

    def observe(self, delta: float) -> None:
        self.observed += 1
        if 0 < delta < math.inf:
            if self.median == 0:
                self.median = delta
            step = _MEDIAN_STEP + 4.0 / self.observed
            self.median *= step if delta > self.median else 1 / step

    def temperature(self) -> float:
        if not math.isnan(self.constant):
            return self.constant
        spent = self.run.progress()
        visits = self.observed / max(spent, 1e-9) / self.size
        return self.heat * self.median * (1 - spent) * min(1.0, visits / _VISITS_TO_RECOVER)
