"""Iterated local search (Lourenço, Martin and Stützle 2003)."""

from collections.abc import Mapping
from typing import ClassVar

import heurx
from heurx import Descent, Elite, Kick, Run, Scene, Search, compiled, component, in_python, option


@component
class IteratedLocalSearch:
    """Perturbs a local optimum, descends to another, and lets the acceptance criterion choose between them.

    An iteration is one perturbation and its descent, which looks only where something has changed.
    """

    method = "iterated local search (Lourenço, Martin and Stützle 2003)"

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
    samples: int = heurx.samples_option()

    def build(self, scene: Scene) -> Search:
        perturbation = scene.part("perturbation")
        return _Search(
            scene.run,
            heurx.descent(scene, width=perturbation.width(), samples=self.samples),
            heurx.kick(scene, perturbation),
            heurx.elite(scene, scene.part("acceptance"), self.heat, self.temperature),
            self.strength or 0,
        )


@compiled
class _Search:
    run: Run
    descent: Descent
    kick: Kick
    elite: Elite
    strength: int

    def search(self) -> None:
        run, descent, elite = self.run, self.descent, self.elite
        descent.wake_all()
        descent.descend()
        elite.keep(run.solution.cost)
        while run.next_iteration():
            self.kick.make(self.strength if self.strength else 2 + elite.escalation, descent)
            descent.descend()
            elite.offer(run.solution.cost)
            if run.recording():
                self._note_outcome()
            elite.go_back()

    @in_python
    def _note_outcome(self) -> None:
        run, elite = self.run, self.elite
        run.note(delta=run.log.objective(elite.outcome), accepted=elite.is_current())
        run.note(local_optimum=run.log.objective(run.solution.objective()), temperature=elite.temperature())
