"""A temperature in the problem's own units, which are learnt from the trials themselves."""

import math

from heurx import Cooling, PartialSolution, Run, compiled, state

_QUANTILE, _STEP = 0.25, 0.002
# With fewer iterations than this for each element, a hot start could not be recovered from.
_VISITS_TO_RECOVER = 200.0
_SHARE_OF_AN_ELEMENT, _MOST_APART = 0.3, 6.0


@compiled
class GeometricCooling:
    """For acceptance criteria that name no cooling schedule."""

    def temperature(self, initial: float, final: float, share: float) -> float:
        return float(initial * (final / initial) ** share)


@compiled
class Thermostat:
    """It falls from `heat` to `final_heat` times the scale of the costs, unless `constant` is a number."""

    run: Run
    cooling: Cooling | GeometricCooling
    heat: float
    final_heat: float
    constant: float
    worsening: float = state(0.0)
    """A running estimate of the lower quartile; a mean would be ruled by penalties and fixed costs."""
    samples: int = state(0)

    def observe(self, delta: float) -> None:
        self.samples += 1
        step = _STEP + 4.0 / (self.samples + 4.0)
        change = step * _QUANTILE if delta > self.worsening else step * (_QUANTILE - 1.0)
        self.worsening = self.worsening * (1.0 + change) if self.worsening else delta

    def temperature(self, partial: PartialSolution) -> float:
        if not math.isnan(self.constant):
            return self.constant
        run, per_element = self.run, partial.cost_per_element()
        spent = run.progress()
        visits = (run.iterations - run.first_iteration + 1.0) / max(spent, 1e-6) / partial.elements()
        heat = self.heat * min(1.0, math.sqrt(visits / _VISITS_TO_RECOVER))
        scale = self.worsening
        if per_element:
            # That is the steadier measure, unless a constant in the costs has taken it far from the trials.
            scale = min(max(_SHARE_OF_AN_ELEMENT * per_element, scale / _MOST_APART), scale * _MOST_APART)
        return scale * (
            self.cooling.temperature(heat, self.final_heat, spent)
            if heat > self.final_heat
            else self.final_heat
        )
