"""Hill climbing: only strictly cheaper neighbours are kept."""

from collections.abc import Mapping
from typing import ClassVar, Literal

from heurx.compiler import compiled
from heurx.engine.run import Run
from heurx.engine.scene import Scene
from heurx.local_search.descent import Descent, descent
from heurx.options import component, option
from heurx.protocols.neighbourhood import Neighbourhood
from heurx.protocols.operators import Search


@component
class HillClimbing:
    """Keeps a neighbour only if it is strictly cheaper.

    With `random`, an iteration draws one neighbour, and only the budget ends the search. With `first` or
    `best`, an iteration makes the first or the best improving move, and a local optimum ends the search.
    """

    @property
    def method(self) -> str:
        return (
            "stochastic hill climbing"
            if self.strategy == "random"
            else f"{self.strategy}-improvement descent"
        )

    kind: ClassVar[str] = "hill-climbing"
    roles: ClassVar[Mapping[str, str | None]] = {"neighbourhood": None}

    strategy: Literal["random", "first", "best"] = option(
        "random", "How a neighbour is chosen.", tune=("random", "first", "best")
    )

    def build(self, scene: Scene) -> Search:
        if self.strategy == "random":
            return _RandomClimb(scene.run, scene.part("neighbourhood"))
        if self.strategy == "first":
            return _FirstImprovement(scene.run, descent(scene))
        return _BestImprovement(scene.run, descent(scene).neighbourhood)


@compiled
class _RandomClimb:
    run: Run
    neighbourhood: Neighbourhood

    def search(self) -> None:
        run, neighbourhood = self.run, self.neighbourhood
        while run.next_iteration():
            move = neighbourhood.random_move(run.rng)
            delta = run.price(neighbourhood, move)
            if run.improves(delta):
                run.apply(neighbourhood, move, delta)


@compiled
class _FirstImprovement:
    run: Run
    descent: Descent

    def search(self) -> None:
        while self.run.next_iteration():
            if not self.descent.step():
                # Don't-look bits can miss a move, so only a look at every site proves a local optimum.
                self.descent.wake_all()
                if not self.descent.step():
                    return


@compiled
class _BestImprovement:
    run: Run
    neighbourhood: Neighbourhood

    def search(self) -> None:
        run, neighbourhood = self.run, self.neighbourhood
        while run.next_iteration():
            best_move, best_delta = neighbourhood.random_move(run.rng), 0.0
            for site in range(neighbourhood.sites()):
                for index in range(neighbourhood.moves_at(site) if run.going() else 0):
                    move = neighbourhood.move_at(site, index)
                    delta = run.price(neighbourhood, move)
                    if delta < best_delta:
                        best_move, best_delta = move, delta
            if not run.improves(best_delta):
                return
            run.apply(neighbourhood, best_move, best_delta)
