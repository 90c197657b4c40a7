import math

from heurx import Rng, Run, Scene, compiled, component, option, state


@component
class GreatDeluge:
    """Accepts a neighbour that is cheaper, or below a level that falls from the first cost (Dueck 1993).

    By default the level closes in on the best cost as the budget is spent. It needs no temperature.
    """

    method = "the great deluge (Dueck 1993)"

    rain: float | None = option(None, "How far the level falls at each decision.", above=0)
    pace: float = option(
        8.0, "Without rain: how quickly the level nears the best cost.", above=0, tune=(1, 30), log=True
    )

    def build(self, scene: Scene) -> "_Level":
        return _Level(scene.run, self.rain or 0.0, self.pace)


@compiled
class _Level:
    run: Run
    rain: float
    pace: float
    level: float = state(math.inf)
    progress: float = state(0.0)

    def accept(self, cost: float, delta: float, temperature: float, rng: Rng) -> bool:
        progress = self.run.progress()
        if self.level == math.inf:
            self.level = cost
        elif self.rain:
            self.level -= self.rain
        elif progress > self.progress:
            share = self.pace * (progress - self.progress) / (1.0 - self.progress)
            self.level -= min(1.0, share) * max(0.0, self.level - self.run.best_cost)
        self.progress = progress
        return delta <= 0 or cost + delta <= self.level
