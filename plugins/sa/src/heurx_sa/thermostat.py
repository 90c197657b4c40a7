"""Decides when to cool and when to reheat; the cooling schedule says by how much."""

import math

from heurx import Cooling, Run, compiled, helper, state

from .calibration import Calibration

_SMALL_STEPS, _FROZEN_SHARE = 1000.0, 0.1
# A final temperature of 0 would leave most curves undefined.
_COLDEST = 1e-12


@compiled
class NoTemperature:
    """For acceptance criteria that use none."""

    temperature: float = state(0.0)

    def begin(self) -> None:
        pass

    def tick(self) -> bool:
        return True


@compiled
class Thermostat:
    """Temperatures below 0 are yet to be found; a `hold` of 0 spreads the coolings over the budget."""

    run: Run
    cooling: Cooling
    calibration: Calibration
    initial: float
    final: float
    initial_acceptance: float
    initial_scale: float
    final_acceptance: float
    cooling_range: float
    hold: int
    reheat_after: int
    reheat_to: float
    stops_when_cold: bool

    temperature: float = state(0.0)
    top: float = state(0.0)
    origin: float = state(0.0)
    level: float = state(0.0)
    wait: int = state(0)
    idle: float = state(0.0)
    last_cost: float = state(math.inf)
    changed_at: int = state(0)
    heated_at: int = state(0)
    reheats: int = state(0)

    def begin(self) -> None:
        calibration = self.calibration
        if self.initial < 0:
            calibration.sample()
            if self.initial_acceptance:
                self.initial = max(calibration.temperature(self.initial_acceptance), self.final)
            else:
                self.initial = max(self.initial_scale * calibration.largest_scale(), self.final)
            if self.final < 0 and self.final_acceptance:
                self.final = min(calibration.temperature(self.final_acceptance), self.initial)
        if self.final < 0:
            self.final = self.initial / self.cooling_range
        self._heat(self.initial)

    def tick(self) -> bool:
        """Count one iteration at this temperature. False once the schedule has ended."""
        self.wait -= 1
        return self.wait > 0 or self._review()

    @helper(inline=False)
    def _review(self) -> bool:
        run, final = self.run, max(self.final, _COLDEST * self.top)
        # The budget is looked at often enough to see each thousandth of it, however slow a move is.
        self.wait = self.hold or 1 + ((run.iterations - run.first_iteration) >> 11)
        own_levels = self.cooling.levels(self.top, final) if self.top > final else 0.0
        levels = own_levels or _SMALL_STEPS
        if self.hold and own_levels:
            level = self.level + 1
        else:
            spent = max(0.0, run.progress() - self.origin) / max(1e-9, 1.0 - self.origin)
            level = min(levels, float(math.floor(spent * (levels + 1))))
        if level != self.level and self.top > final:
            self.temperature = self.cooling.temperature(self.top, final, level / levels)
            ended = self.stops_when_cold and level > levels * (1 + 1e-9)
            if (self._is_frozen(level) or ended) and self.reheat_after:
                self.reheats += 1
                warm = self.reheat_to * self.initial
                self._heat(max(self.temperature, warm if warm > final else self.initial))
            elif ended:
                return False
        return True

    def _is_frozen(self, level: float) -> bool:
        """Whether the cost has stood still, also for a fair share of the time since the heating.

        A walk that is merely no better than it was is still hot, and reheating would keep it so.
        """
        run = self.run
        if abs(run.solution.cost - self.last_cost) > run.solution.tolerance():
            self.idle, self.changed_at = 0.0, run.iterations
        else:
            self.idle += abs(level - self.level)
        self.last_cost, self.level = run.solution.cost, level
        still = run.iterations - self.changed_at >= _FROZEN_SHARE * (run.iterations - self.heated_at)
        return self.idle >= self.reheat_after and still

    def _heat(self, temperature: float) -> None:
        self.temperature = self.top = temperature
        self.origin = 0.0 if self.run.open_ended else self.run.progress()
        self.level, self.idle, self.last_cost, self.wait = 0.0, 0.0, math.inf, self.hold
        self.heated_at = self.run.iterations
