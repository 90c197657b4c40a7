"""The genetic algorithm."""

from collections.abc import Mapping
from typing import ClassVar, Literal

from heurx import IncrementalCrossover, Scene, Search, compiled, component, option
from heurx_ga.breeder import Breeder
from heurx_ga.founders import Founders, Sizing, new_founders
from heurx_ga.improvement import NoImprovement, new_improvement
from heurx_ga.islands import new_island
from heurx_ga.mutation import MutationRate, new_mutation
from heurx_ga.protocols import Generations
from heurx_ga.schedule import Schedule

_FOR_WHOLE_CHILDREN = Sizing(fewest=12, usual=50, most=400, share=0.01, early_share=1.0)
_FOR_TRANSFERS = Sizing(fewest=4, usual=200, most=3000, share=0.45, early_share=0.08)
_PATIENCE = 200


@component
class GeneticAlgorithm:
    """Breeds a population by crossover, mutation, repair and, if there is a `local-search`, descent.

    An iteration is a generation. The `neighbourhood` supplies the mutations, and the `construction` the
    founders. With the `diverse` replacement and an incremental crossover, children are made one transfer at
    a time, unless they are to be mutated or improved.
    """

    kind: ClassVar[str] = "ga"
    roles: ClassVar[Mapping[str, str | None]] = {
        "crossover": "two-point",
        "replacement": "steady-state",
        "neighbourhood": None,
        "local-search": "none",
    }

    population: int | None = option(
        None,
        "Members; by default as many as the budget suits.",
        minimum=2,
        maximum=10**6,
        tune=(10, 500),
        log=True,
    )
    generations: int | None = option(None, "Generations at most.", minimum=1, maximum=2**62)
    crossover_probability: float = option(
        1.0, "The chance that a child is a cross, and not a copy.", minimum=0, maximum=1, tune=(0.1, 1.0)
    )
    mutation_probability: float | None = option(
        None,
        "The chance of a random move. By default half of the children get one, and so do all copies.",
        minimum=0,
        maximum=1,
        tune=(0.01, 1.0),
        log=True,
    )
    mutate: Literal["child", "gene"] = option("child", "What that chance is taken once for.")
    improve: Literal["founders", "all"] | None = option(
        None, "Who gets the local search; by default all, unless children are made by transfers."
    )
    restart: bool | None = option(
        None, "Found a new population when one has converged; by default, unless its size is given."
    )

    def build(self, scene: Scene) -> Search:
        by_transfers = self._by_transfers(scene)
        restart = self.population is None if self.restart is None else self.restart
        sizing = _FOR_TRANSFERS if by_transfers else _FOR_WHOLE_CHILDREN
        if size := self.population:
            sizing = Sizing(fewest=size, usual=size, most=size, share=1.0, early_share=1.0)
        schedule = Schedule(scene.run, self.generations or 0)
        founders = new_founders(scene, schedule, new_improvement(scene), sizing)
        scene.resolve(self, population=lambda: founders.largest * scene.team.size, restart=restart)
        if by_transfers:
            scene.resolve(self, mutation_probability=0.0, improve="founders")
            generations = scene.part("replacement").by_transfers(
                scene, founders, self.crossover_probability, restart
            )
        else:
            breeder = self._breeder(scene, founders)
            generations = new_island(scene, founders.population, breeder, _PATIENCE if restart else 0)
        return _Evolution(schedule, founders, generations)

    def _by_transfers(self, scene: Scene) -> bool:
        return (
            isinstance(scene.part("crossover"), IncrementalCrossover)
            and hasattr(scene.part("replacement"), "by_transfers")
            and not self.mutation_probability
            and not (self.improve == "all" and scene.has("local-search"))
        )

    def _breeder(self, scene: Scene, founders: Founders) -> Breeder:
        trials = max(1, scene.instance.encoding.size) if self.mutate == "gene" else 1
        probability = 0.5 / trials if self.mutation_probability is None else self.mutation_probability
        scene.resolve(self, mutation_probability=probability, improve=self.improve or "all")
        return Breeder(
            scene.run,
            scene.part("crossover"),
            self.crossover_probability,
            MutationRate(probability, trials, mutate_clones=self.mutation_probability is None),
            new_mutation(scene, probability),
            NoImprovement() if self.improve == "founders" else founders.improvement,
        )


@compiled
class _Evolution:
    schedule: Schedule
    founders: Founders
    generations: Generations

    def search(self) -> None:
        generations = self.generations
        while self.founders.found() and generations.begin():
            while not generations.converged():
                if not (self.schedule.next_generation() and generations.advance()):
                    return
