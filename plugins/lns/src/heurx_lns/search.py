"""Adaptive large neighbourhood search (Shaw 1998; Ropke and Pisinger 2006)."""

import math
from collections.abc import Mapping
from functools import partial as bound
from typing import Any, ClassVar

import numpy as np

from heurx import (
    Acceptance,
    Instance,
    PartialSolution,
    Run,
    Scene,
    Search,
    compiled,
    component,
    in_python,
    option,
)

from .insertions import GreedyInsertion
from .partials import evaluated_partial
from .protocols import Removed, Repair
from .roulette import Roulette, chained, roulette
from .thermostat import GeometricCooling, Thermostat

_NEW_BEST, _BETTER, _ACCEPTED = 3.0, 2.0, 1.0


@component
class LargeNeighbourhoodSearch:
    """Takes some elements out, puts them back, and lets the acceptance criterion judge the outcome.

    Of several ways to destroy or to repair, those that have lately achieved more are chosen more often.
    """

    kind: ClassVar[str] = "lns"
    roles: ClassVar[Mapping[str, str]] = {
        "destroy": "string,related,random",
        "repair": "greedy",
        "acceptance": "exponential",
    }

    heat: float = option(
        8.0, "The first temperature, as a multiple of a typical worsening.", above=0, tune=(0.3, 50), log=True
    )
    final_heat: float = option(
        0.05,
        "The last temperature, as a multiple of a typical worsening.",
        above=0,
        tune=(0.002, 0.3),
        log=True,
    )
    temperature: float | None = option(None, "A constant temperature, in place of the heat.", minimum=0)
    reaction: float = option(
        0.05, "How quickly operators' weights follow their success; 0 fixes them.", minimum=0, maximum=1
    )
    rebuild: bool = option(True, "First remove and insert every element, where the problem does so quickly.")

    @property
    def method(self) -> str:
        return f"{'adaptive ' * (self.reaction > 0)}large neighbourhood search"

    def refusal(self, instance: Instance) -> str | None:
        return None if instance.encoding.size else "a solution has no values to change"

    def build(self, scene: Scene) -> Search:
        partial = scene.instance.partial(scene) or evaluated_partial(scene)
        size = scene.instance.encoding.size
        cooling = scene.part("cooling") if scene.has("cooling") else GeometricCooling()
        constant = math.nan if self.temperature is None else self.temperature
        return _Search(
            scene.run,
            partial,
            Removed(partial, np.zeros(size, np.int64)),
            *self._operators(scene, "destroy"),
            *self._operators(scene, "repair"),
            GreedyInsertion().build(scene),
            scene.part("acceptance"),
            Thermostat(scene.run, cooling, self.heat, self.final_heat, constant),
            self.rebuild and partial.inserts_quickly(),
        )

    def _operators(self, scene: Scene, role: str) -> tuple[Any, Roulette]:
        names, parts, weights = zip(*scene.members(role), strict=True)
        wheel = roulette(weights, self.reaction)
        scene.count(**{f"{role}.{name}": bound(_uses, wheel, number) for number, name in enumerate(names)})
        return chained(parts), wheel


def _uses(wheel: Roulette, operator: int) -> int:
    return int(wheel.uses[operator])


@compiled
class _Search:
    run: Run
    partial: PartialSolution
    removed: Removed
    destroys: Any
    destroy_wheel: Roulette
    repairs: Any
    repair_wheel: Roulette
    greedy: Repair
    acceptance: Acceptance
    thermostat: Thermostat
    rebuilds: bool

    def search(self) -> None:
        run, partial, removed, rng = self.run, self.partial, self.removed, self.run.rng
        if self.rebuilds and run.going():
            self._rebuild()
        while partial.elements() and run.next_iteration():
            cost, removed.count, evaluations = partial.begin(rng), 0, run.evaluations
            self.destroys.destroy(self.destroy_wheel.spin(rng), partial, removed, rng)
            repaired = self.repairs.repair(self.repair_wheel.spin(rng), partial, removed, rng)
            score = self._judge(cost, partial.delta() if repaired else math.inf)
            self.destroy_wheel.reward(score, run.evaluations - evaluations)
            self.repair_wheel.reward(score, run.evaluations - evaluations)

    def _judge(self, cost: float, delta: float) -> float:
        """Keep or undo the trial, and return the score that its operators have earned."""
        run, partial = self.run, self.partial
        if delta < math.inf and run.improves(-delta) and not partial.violation_changed():
            self.thermostat.observe(delta)
        temperature = self.thermostat.temperature(partial)
        accepted = self.acceptance.accept(cost, delta, temperature, run.rng) and delta < math.inf
        if run.recording():
            self._note(delta, temperature, accepted)
        if not accepted:
            partial.undo()
            return 0.0
        partial.keep()
        if run.best_iteration == run.iterations:
            return _NEW_BEST
        return _BETTER if run.improves(delta) else _ACCEPTED if run.improves(-delta) else 0.0

    @in_python
    def _note(self, delta: float, temperature: float, accepted: bool) -> None:
        run, move = self.run, f"reinsert {self.removed.count}"
        price = run.log.objective(delta) if delta < math.inf else None
        run.note(move=move, delta=price, accepted=bool(accepted), temperature=temperature)

    def _rebuild(self) -> None:
        partial, rng = self.partial, self.run.rng
        partial.begin(rng)
        for element in range(partial.elements()):
            self.removed.take(element)
        if self.greedy.repair(partial, self.removed, rng) and partial.delta() < 0:
            partial.keep()
        else:
            partial.undo()
