"""The genetic algorithm."""

from collections.abc import Mapping
from typing import ClassVar, Literal

import numpy as np

from heurx import Change, IncrementalCrossover, Scene, Search, component, option
from heurx_ga.breeder import Breeder
from heurx_ga.evolution import MIGRATION_INTERVAL, Evolution
from heurx_ga.improvement import Improvement
from heurx_ga.initial import InitialPopulation, Sizing, initial_population
from heurx_ga.mutation import MutationRate, new_mutation
from heurx_ga.replacements.diverse import Crowding
from heurx_ga.schedule import Schedule
from heurx_ga.transfers.evolution import EvolutionByTransfers
from heurx_ga.transfers.pace import Pace
from heurx_ga.transfers.shared import shared_population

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
        initial = initial_population(scene, Schedule(scene.run, self.generations or 0), sizing)
        scene.resolve(self, population=lambda: initial.largest * scene.team.size, restart=restart)
        return (self._transfers if by_transfers else self._whole_children)(scene, initial, restart)

    def _by_transfers(self, scene: Scene) -> bool:
        return (
            isinstance(scene.part("crossover"), IncrementalCrossover)
            and isinstance(scene.part("replacement"), Crowding)
            and not self.mutation_probability
            and not (self.improve == "all" and scene.has("local-search"))
        )

    def _whole_children(self, scene: Scene, initial: InitialPopulation, restart: bool) -> Search:
        trials = max(1, scene.instance.encoding.size) if self.mutate == "gene" else 1
        probability = 0.5 / trials if self.mutation_probability is None else self.mutation_probability
        scene.resolve(self, mutation_probability=probability, improve=self.improve or "all")
        memetic = scene.has("local-search") and self.improve != "founders"
        scene.method = (
            "a memetic algorithm (Moscato 1989)" if memetic else "a genetic algorithm (Holland 1975)"
        )
        breeder = Breeder(
            scene.run,
            scene.part("crossover"),
            self.crossover_probability,
            MutationRate(probability, trials, mutate_clones=self.mutation_probability is None),
            new_mutation(scene, probability),
            initial.improvement if memetic else Improvement(),
        )
        team, patience = scene.team, _PATIENCE if restart else 0
        team.method = f"islands, each of which passes on its best every {MIGRATION_INTERVAL} generations"
        emigrants = team.shared("emigrants", lambda: np.zeros(team.size, np.int64))
        parts = initial.schedule, initial, breeder, scene.part("replacement")
        return Evolution(scene.run, *parts, patience, scene.teammate, emigrants)

    def _transfers(self, scene: Scene, initial: InitialPopulation, restart: bool) -> Search:
        scene.resolve(self, mutation_probability=0.0, improve="founders")
        scene.method = "a genetic algorithm that preserves entropy and does not mutate"
        crossover, crowding = scene.part("crossover"), scene.part("replacement")
        population = shared_population(scene, initial.population, initial.fewest)
        pace = Pace(initial.schedule, crowding.weight, crowding.span)
        change = Change(*np.zeros((2, crossover.width()), np.int64))
        parts = scene.run, initial, population, crossover
        return EvolutionByTransfers(*parts, self.crossover_probability, pace, change, restart)
