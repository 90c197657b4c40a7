"""Kicks, and returns to an elite solution, which iterate any local search (Lourenço et al. 2003)."""

import math
from typing import Protocol

import numpy as np

from heurx.compiler import Array, compiled, helper, state
from heurx.engine.run import Run
from heurx.engine.scene import Scene
from heurx.protocols.neighbourhood import Move, Neighbourhood
from heurx.protocols.operators import Acceptance
from heurx.protocols.solution import Snapshot

# A move that cannot be made is drawn again, but a solution may have none that can.
_DRAWS_PER_MOVE = 10
_MEDIAN_STEP = 1.02
# A worse solution is worth taking only if its every part will be revisited about this often.
_VISITS_TO_RECOVER = 10.0


class LocalSearch(Protocol):
    def make(self, neighbourhood: Neighbourhood, move: Move, delta: float) -> None:
        """Apply a move, and take note of where the solution has changed."""


@compiled
class Kick:
    """A few random moves of a neighbourhood, which a local search makes."""

    run: Run
    neighbourhood: Neighbourhood
    touched: Array

    @helper(inline=False)
    def make(self, moves: int, search: LocalSearch) -> None:
        run, neighbourhood, touches = self.run, self.neighbourhood, 0
        for _ in range(_DRAWS_PER_MOVE * moves):
            move = self._draw(touches)
            delta = run.price(neighbourhood, move)
            if delta < math.inf:
                touches = neighbourhood.touched(move, self.touched)
                search.make(neighbourhood, move, delta)
                moves -= 1
            if moves == 0 or not run.going():
                return

    def _draw(self, touches: int) -> Move:
        return self.neighbourhood.random_move(self.run.rng)


@compiled
class _ChainedKick(Kick):
    """Each move is at a site that the one before it touched."""

    def _draw(self, touches: int) -> Move:
        neighbourhood, rng = self.neighbourhood, self.run.rng
        site = self.touched[rng.below(max(1, touches))]
        if touches > 0 and neighbourhood.moves_at(site):
            return neighbourhood.move_at(site, rng.below(neighbourhood.moves_at(site)))
        return neighbourhood.random_move(rng)


def kick(scene: Scene, neighbourhood: Neighbourhood) -> Kick:
    """Its moves stay close together if the neighbourhood lists them and says which sites they touch."""
    chained = neighbourhood.offers("touched") and neighbourhood.offers("move_at")
    touched = np.zeros(neighbourhood.width(), np.int64)
    return (_ChainedKick if chained else Kick)(scene.run, neighbourhood, touched)


@compiled
class Worsening:
    """A running estimate of the median of positive deltas; a mean would be ruled by a few huge ones."""

    prohibitive: float
    median: float = state(0.0)
    observed: int = state(0)

    def observe(self, delta: float) -> None:
        self.observed += 1
        if 0 < delta < self.prohibitive:
            step = _MEDIAN_STEP + 4.0 / self.observed
            self.median = self.median * (step if delta > self.median else 1 / step) if self.median else delta


@compiled
class Elite:
    """The solution that a search goes back to before each kick. The acceptance criterion replaces it.

    Unless it is `constant`, the temperature is `heat` times the median by which kicks have led to worse
    solutions, and falls to zero with the budget.
    """

    run: Run
    saved: Snapshot
    acceptance: Acceptance
    worsening: Worsening
    heat: float
    constant: float
    cost: float = state(math.inf)
    kept_at: int = state(0)
    outcome: float = state(math.inf)
    """The least by which an offer since the last return was worse; 0 if the kick was undone."""
    escalation: int = state(0)
    """Moves to add to a kick, so that about half of the kicks escape."""

    def keep(self, cost: float) -> None:
        self.saved.save()
        self.cost, self.kept_at = cost, self.run.ticks

    @helper(inline=False)
    def offer(self, cost: float) -> None:
        """Let the current solution, at this cost, become the elite if it is accepted."""
        run, delta = self.run, cost - self.cost
        delta = delta if abs(delta) > run.solution.tolerance() else 0.0
        self.outcome = min(self.outcome, delta)
        if self.acceptance.accept(self.cost, delta, self.temperature(), run.rng):
            self.keep(cost)

    def go_back(self) -> None:
        """Return to the elite. A kick that led to nothing new is followed by a stronger one."""
        self.worsening.observe(self.outcome)
        self.escalation = self.escalation + 1 if self.outcome == 0 else max(0, self.escalation - 1)
        self.escalation, self.outcome = min(self.escalation, len(self.run.solution.values)), math.inf
        if not self.is_current():
            self.run.restore(self.saved)

    def is_current(self) -> bool:
        """Every move asks the run whether it may go on, so without a tick the solution is still the elite."""
        return self.run.ticks == self.kept_at

    def temperature(self) -> float:
        if not math.isnan(self.constant):
            return self.constant
        spent = self.run.progress()
        visits = self.worsening.observed / max(spent, 1e-9) / max(1, len(self.run.solution.values))
        return self.heat * self.worsening.median * (1 - spent) * min(1.0, visits / _VISITS_TO_RECOVER)


def elite(scene: Scene, acceptance: Acceptance, heat: float, temperature: float | None = None) -> Elite:
    constant = math.nan if temperature is None else temperature
    worsening = Worsening(scene.instance.prohibitive)
    return Elite(scene.run, scene.solution.snapshot(), acceptance, worsening, heat, constant)
