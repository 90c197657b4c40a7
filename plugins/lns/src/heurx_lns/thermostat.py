"""A temperature in the problem's own units, which are learnt from the trials themselves."""

import math

from heurx import Cooling, Run, compiled, state

_QUANTILE, _STEP = 0.25, 0.002
# With fewer iterations than this for each element, a hot start could not be recovered from.
_VISITS_TO_RECOVER = 5000.0


@compiled
class GeometricCooling:
    """For acceptance criteria that name no cooling schedule."""

    def temperature(self, initial: float, final: float, share: float) -> float:
        return float(initial * (final / initial) ** share)


@compiled
class Thermostat:
    """It falls from `heat` to `final_heat` times a typical worsening, unless `constant` is a number."""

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

    def temperature(self, elements: int) -> float:
        if not math.isnan(self.constant):
            return self.constant
        run = self.run
        spent = run.progress()
        visits = (run.iterations - run.first_iteration + 1.0) / max(spent, 1e-6) / elements
        heat = max(self.final_heat, self.heat * min(1.0, math.sqrt(visits / _VISITS_TO_RECOVER)))
        if heat == self.final_heat:
            return self.worsening * heat
        return self.worsening * self.cooling.temperature(heat, self.final_heat, spent)
