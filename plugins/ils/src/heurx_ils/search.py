"""Iterated local search (Lourenço, Martin and Stützle 2003)."""

import math
from collections.abc import Mapping
from typing import ClassVar

from heurx import (
    Acceptance,
    Descent,
    Neighbourhood,
    Run,
    Scene,
    Search,
    Snapshot,
    compiled,
    component,
    descent,
    option,
)

from .controls import Strength, Thermostat

# A move that cannot be made is drawn again, but a solution may have none that can.
_DRAWS_PER_MOVE = 10


@component
class IteratedLocalSearch:
    """Perturbs a local optimum, descends to another, and lets the acceptance criterion choose between them.

    An iteration is one perturbation and its descent, which looks only where something has changed.
    """

    kind: ClassVar[str] = "ils"
    roles: ClassVar[Mapping[str, str | None]] = {
        "neighbourhood": None,
        "perturbation": None,
        "acceptance": "slack",
    }

    strength: int | None = option(
        None,
        "Random moves in a perturbation. By default, as many as leave the local optimum half of the time.",
        minimum=1,
        maximum=1_000_000,
        tune=(1, 20),
    )
    heat: float = option(
        0.5,
        "The first temperature, as a share of the median by which a new local optimum is worse.",
        minimum=0,
        tune=(0.0, 3.0),
    )
    temperature: float | None = option(None, "A constant temperature, in place of `heat`.", minimum=0)
    samples: int = option(
        0,
        "Draw neighbours, and end a descent when this many in a row fail; 0 lists them all.",
        minimum=0,
        maximum=10**9,
    )

    def build(self, scene: Scene) -> Search:
        perturbation, size = scene.part("perturbation"), max(1, scene.instance.encoding.size)
        fewest, most = (self.strength, self.strength) if self.strength else (2, max(2, size))
        constant = math.nan if self.temperature is None else self.temperature
        return _Search(
            scene.run,
            descent(scene, width=perturbation.width(), samples=self.samples),
            perturbation,
            scene.part("acceptance"),
            Strength(fewest, fewest, most),
            Thermostat(scene.run, self.heat, constant, size),
            scene.solution.snapshot(),
        )


@compiled
class _Search:
    run: Run
    descent: Descent
    perturbation: Neighbourhood
    acceptance: Acceptance
    strength: Strength
    thermostat: Thermostat
    incumbent: Snapshot

    def search(self) -> None:
        run, incumbent = self.run, self.incumbent
        self.descent.wake_all()
        self.descent.descend()
        incumbent.save()
        while run.next_iteration():
            self._perturb()
            self.descent.descend()
            delta = run.solution.cost - incumbent.cost
            if not abs(delta) > run.solution.tolerance():
                delta = 0.0
            self.strength.observe(delta)
            self.thermostat.observe(delta)
            if self.acceptance.accept(incumbent.cost, delta, self.thermostat.temperature(), run.rng):
                incumbent.save()
            else:
                run.restore(incumbent)

    def _perturb(self) -> None:
        run, left = self.run, self.strength.moves
        for _ in range(_DRAWS_PER_MOVE * left):
            move = self.perturbation.random_move(run.rng)
            delta = run.price(self.perturbation, move)
            if delta < math.inf:
                self.descent.make(self.perturbation, move, delta)
                left -= 1
            if left == 0 or not run.going():
                return
