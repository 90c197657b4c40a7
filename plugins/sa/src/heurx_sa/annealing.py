"""Simulated annealing."""

import math
from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from heurx import (
    Acceptance,
    InputError,
    Neighbourhood,
    Rng,
    Run,
    Scene,
    compiled,
    component,
    in_python,
    option,
)

from .calibration import Calibration
from .thermostat import NoTemperature, Thermostat

_CALIBRATION_SAMPLE, _CALIBRATION_MOVES_PER_VALUE = 2000, 20
_FEWEST_SAMPLED = 100
_AUTOMATIC, _ACCEPTANCE, _RANGE = -1.0, 0.2, 100.0


@component
class Annealing:
    """Draws a neighbour and goes to it if the acceptance criterion agrees. Returns the best solution seen.

    By default the temperatures come from sampled moves, and the coolings are spread over the budget.
    Given iterations per temperature, a final temperature and a schedule with its own pace (such as a
    geometric rate), it is the textbook method and ends below the final temperature.
    """

    kind: ClassVar[str] = "sa"
    roles: ClassVar[Mapping[str, str | None]] = {"neighbourhood": None, "acceptance": "metropolis"}

    initial_temperature: float | None = option(
        None, "The first temperature; by default, from sampled moves.", minimum=0, group="initial"
    )
    initial_acceptance: float | None = option(
        None,
        "Sets the first temperature so that this share of sampled uphill moves is accepted; by default 0.2.",
        above=0,
        below=1,
        tune=(0.001, 0.8),
        log=True,
        group="initial",
    )
    initial_scale: float | None = option(
        None,
        "Sets the first temperature to this times sum(d²) / sum(d), over sampled uphill deltas d.",
        above=0,
        group="initial",
    )
    final_temperature: float | None = option(
        None, "The last temperature; by default, from cooling_range.", minimum=0, group="final"
    )
    cooling_range: float | None = option(
        None,
        "The first temperature over the last; by default 100.",
        minimum=1,
        tune=(2, 10**4),
        log=True,
        group="final",
    )
    final_acceptance: float | None = option(
        None,
        "Sets the last temperature by the share accepted, if the first is sampled too.",
        above=0,
        below=1,
        group="final",
    )
    descend_first: bool = option(
        True, "Sample moves for the temperatures during a short descent, and not around the start."
    )
    iterations_per_temperature: int | None = option(
        None, "Iterations between coolings; by default, from the budget.", minimum=1
    )
    reheat_after: int = option(0, "Coolings with a frozen walk before reheating; 0 is never.", minimum=0)
    reheat_to: float = option(0.5, "The share of the initial temperature to reheat to.", above=0, maximum=1)

    def build(self, scene: Scene) -> "_Walk":
        thermostat = self._thermostat(scene) if scene.has("cooling") else NoTemperature()
        name = "simulated annealing (Kirkpatrick et al. 1983)" if scene.has("cooling") else "a local search"
        scene.method = name + ", with reheating" * (scene.has("cooling") and self.reheat_after > 0)
        return _Walk(scene.run, scene.part("neighbourhood"), scene.part("acceptance"), thermostat)

    def _thermostat(self, scene: Scene) -> Thermostat:
        initial, final = self.initial_temperature, self.final_temperature
        if initial is not None and final is not None and final > initial:
            raise InputError(
                f"search.final_temperature, {final}, is above the initial one, {initial}", "lower it"
            )
        moves = 2 * _CALIBRATION_SAMPLE + _CALIBRATION_MOVES_PER_VALUE * scene.instance.encoding.size
        if (iterations := scene.budget.max_iterations) is not None:
            moves = min(moves, max(min(20 * iterations, _FEWEST_SAMPLED), iterations // 30))
        moves = moves if self.descend_first else min(moves, _FEWEST_SAMPLED)
        uphill, neighbourhood = np.zeros(_CALIBRATION_SAMPLE), scene.part("neighbourhood")
        thermostat = Thermostat(
            run=scene.run,
            cooling=scene.part("cooling"),
            calibration=Calibration(
                scene.run, neighbourhood, uphill, moves, scene.instance.prohibitive, self.descend_first
            ),
            initial=_AUTOMATIC if initial is None else initial,
            final=_AUTOMATIC if final is None else final,
            initial_acceptance=self.initial_acceptance or (0.0 if self.initial_scale else _ACCEPTANCE),
            initial_scale=self.initial_scale or 0.0,
            final_acceptance=0.0 if self.cooling_range else self.final_acceptance or 0.0,
            cooling_range=self.cooling_range or _RANGE,
            hold=self.iterations_per_temperature or 0,
            reheat_after=self.reheat_after,
            reheat_to=self.reheat_to,
            stops_when_cold=final is not None,
        )
        scene.resolve(
            self,
            initial_temperature=lambda: max(0.0, thermostat.initial),
            final_temperature=lambda: max(0.0, thermostat.final),
        )
        scene.count(reheats=lambda: thermostat.reheats)
        return thermostat


@compiled
class _Walk:
    run: Run
    neighbourhood: Neighbourhood
    acceptance: Acceptance
    thermostat: Thermostat | NoTemperature

    def search(self) -> None:
        run, neighbourhood, thermostat = self.run, self.neighbourhood, self.thermostat
        thermostat.begin()
        while run.next_iteration():
            move = neighbourhood.random_move(run.rng)
            delta = run.price(neighbourhood, move)
            if run.recording():
                self._note_decision(delta)
            accepted = self.acceptance.accept(run.solution.cost, delta, thermostat.temperature, run.rng)
            if accepted and delta < math.inf:
                run.apply(neighbourhood, move, delta)
            if not thermostat.tick():
                return

    @in_python
    def _note_decision(self, delta: float) -> None:
        """A criterion with a `probability` is about to draw a number, which a copy of the generator shows."""
        temperature = self.thermostat.temperature
        chance = getattr(self.acceptance, "probability", lambda *_: None)(delta, temperature)
        draw = Rng(self.run.rng.state).unit() if chance is not None and 0 < chance < 1 else None
        shown = temperature if isinstance(self.thermostat, Thermostat) else None
        self.run.note(temperature=shown, probability=chance, draw=draw)
