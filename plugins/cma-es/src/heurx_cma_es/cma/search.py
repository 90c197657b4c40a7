"""The options of CMA-ES, and its restarts."""

from functools import partial
from typing import ClassVar, Literal

from heurx import Instance, Scene, Search, component, option
from heurx_cma_es.cma.evolution import Evolution, Form
from heurx_cma_es.cma.rates import usual_population
from heurx_cma_es.coordinates import INTEGER, REAL, coordinates_of, structures_of
from heurx_cma_es.one_plus_lambda import Mutants
from heurx_cma_es.pricing import Pricing, in_numpy

_MOST_FOR_A_FULL_MATRIX = 100
_NUMBERS_IN_A_GENERATION = 2**24


@component
class CmaEs:
    """Draws each generation from a normal distribution, whose mean, size and shape follow the better half.

    An iteration is a generation. Integers are rounded, and choices are drawn from learnt probabilities. Any
    other member of a Space is mutated between generations, by its own moves.
    """

    kind: ClassVar[str] = "cma-es"
    in_numpy: ClassVar[bool] = True

    population: int | None = option(
        None,
        "Candidates in a generation; 4 + 3 ln n for n values, unless a preset says otherwise.",
        minimum=4,
        maximum=10**6,
        tune=(6, 200),
        log=True,
    )
    step: float = option(
        0.2, "The first standard deviation, as a share of the range.", above=0, maximum=1, tune=(0.05, 0.5)
    )
    active: bool = option(True, "Also learn from the worse half where not to go.")
    restarts: bool = option(True, "Start again after converging, with twice the population.")
    covariance: Literal["full", "diagonal"] | None = option(
        None, f"By default diagonal with more than {_MOST_FOR_A_FULL_MATRIX} numbers."
    )
    mirrored: bool = option(False, "Draw candidates in opposite pairs, which converges sooner.")
    surrogate: bool = option(False, "Let a quadratic model rank some candidates, which are then not priced.")

    @property
    def method(self) -> str:
        extras = {
            "active updates": self.active,
            "restarts with a growing population (IPOP)": self.restarts,
            "a diagonal matrix (sep-CMA-ES)": self.covariance == "diagonal",
            "mirrored sampling": self.mirrored,
            "a quadratic surrogate (lq-CMA-ES)": self.surrogate,
        }
        return ", with ".join(["CMA-ES", *(extra for extra, used in extras.items() if used)])

    def refusal(self, instance: Instance) -> str | None:
        size = coordinates_of(instance.encoding).count_of(REAL, INTEGER)
        if self.covariance == "full" and size**2 > _NUMBERS_IN_A_GENERATION:
            return f"a full matrix is too large for {size:,} numbers"
        if self.surrogate and size > _MOST_FOR_A_FULL_MATRIX:
            return f"a surrogate is too slow for more than {_MOST_FOR_A_FULL_MATRIX} numbers"
        return None if size else "it needs real numbers or ordered integers"

    def build(self, scene: Scene) -> Search:
        coordinates = coordinates_of(scene.instance.encoding)
        size = coordinates.count_of(REAL, INTEGER)
        covariance = self.covariance or ("full" if size <= _MOST_FOR_A_FULL_MATRIX else "diagonal")
        form = Form(
            self.active, covariance == "diagonal", self.surrogate, self.mirrored, scene.instance.noisy
        )
        moves = [move for block in structures_of(scene.instance.encoding) for move in block.moves(scene)]
        population = self.population or usual_population(len(coordinates.cells))
        scene.resolve(self, covariance=covariance, population=population)
        return in_numpy(scene, coordinates, partial(self._search, form, population, moves))

    def _search(self, form: Form, population: int, moves: Mutants.Moves, pricing: Pricing) -> None:
        coordinates, mutants = pricing.coordinates, Mutants(pricing, moves)
        first = start = coordinates.point(pricing.template)
        largest = max(population, min(512 * population, _NUMBERS_IN_A_GENERATION // len(pricing.template)))
        while True:
            size = self.population if self.population == population else pricing.in_batches(population)
            evolution = Evolution(pricing, start, self.step, size, form)
            while not evolution.has_converged():
                pricing.next_iteration()
                evolution.advance()
                if moves:
                    leader = pricing.rows(evolution.leader[None])[0]
                    pricing.template[:] = mutants.improved(leader, evolution.leading_cost, size)
                if form.noisy:
                    pricing.run.solution.recommend(pricing.rows(evolution.centre()[None])[0])
            if not self.restarts:
                return
            population = min(2 * population, largest)
            start = coordinates.random_points(1, first, pricing.generator)[0]
