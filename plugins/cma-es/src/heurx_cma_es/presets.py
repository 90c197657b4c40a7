"""What `auto` runs on numbers, by their count and the budget, and on anything priced in batches."""

import math
from collections.abc import Iterator
from typing import Any

from heurx import Budget, Instance, Preset
from heurx_cma_es import coordinate_search, quasi_newton
from heurx_cma_es.cma.rates import usual_population
from heurx_cma_es.coordinates import INTEGER, LABEL, REAL, Coordinates, coordinates_of, structures_of

_NAME = "black box"
_NUMERIC = ("reals", "ordered-integers", "space")
# In evaluations for each value.
_ROOM_FOR_GRADIENTS, _ROOM_FOR_AXES, _SMALL_BUDGET, _MOST_WITH_MIRRORS = 4, 30, 300, 900
# A surrogate takes about a millisecond for each call, which only a slow function hides.
_MOST_CALLS_WITH_A_SURROGATE, _MOST_LINEAR_TERMS = 3000, 40
_MOST_CALLS_WITH_STRUCTURES = 20_000
_MUTANTS_FOR_A_VECTORIZED_CALL = 16


def default(instance: Instance, budget: Budget) -> Iterator[Preset]:
    vectorized = getattr(instance, "vectorized", False)
    in_batches = instance.batch_size > 1 or vectorized
    if in_batches:
        yield _for_auto("one-plus-lambda", priority=1)
    if vectorized and instance.batch_size == 1:
        yield Preset(_NAME, {"search.population": _MUTANTS_FOR_A_VECTORIZED_CALL}, "one-plus-lambda")
    if instance.encoding.name not in _NUMERIC or getattr(instance, "deltas", None):
        return
    coordinates = coordinates_of(instance.encoding)
    if not coordinates.count_of(REAL, INTEGER):
        return
    each = budget.evaluations() / len(coordinates.cells)
    yield Preset(_NAME, _cma_es(instance, coordinates, budget), "cma-es")
    # Compiled annealing makes far more moves a second, which counts where most values are no numbers.
    mostly_numbers = 2 * coordinates.count_of(REAL, INTEGER) >= instance.encoding.size
    suits = mostly_numbers and not structures_of(instance.encoding)
    suits = suits and len(coordinates.cells) <= coordinate_search.MOST_VALUES
    if suits or in_batches or instance.noisy or budget.evaluations() <= _MOST_CALLS_WITH_STRUCTURES:
        yield _for_auto("cma-es", priority=2)
        yield _for_auto(_chain(instance, coordinates, each), priority=3)


def textbook(instance: Instance, budget: Budget) -> Iterator[Preset]:
    plain = {"search.active": False, "search.restarts": False, "search.covariance": "full"}
    yield Preset("textbook", plain, "cma-es")
    yield Preset("textbook", {"search.threshold": 0.0}, "one-plus-lambda")


def _for_auto(search: str, priority: int) -> Preset:
    return Preset(_NAME, {"search": search}, "auto", generic_moves=True, priority=priority)


def _chain(instance: Instance, coordinates: Coordinates, each: float) -> str:
    """The quick specialists come first. Each gives way as soon as the cost proves not to be of its kind."""
    size = len(coordinates.cells)
    exact = not (instance.noisy or getattr(instance, "violation", None) or structures_of(instance.encoding))
    # A round of either has about one call for each value, which must fill a batch.
    exact, shares = exact and size + 1 >= instance.batch_size, {}
    if exact and each >= _ROOM_FOR_AXES and size <= coordinate_search.MOST_VALUES:
        shares["coordinate-search"] = 0.3 if each <= _SMALL_BUDGET else 0.15
    if (
        exact
        and each >= _ROOM_FOR_GRADIENTS
        and coordinates.count_of(REAL) == size <= quasi_newton.MOST_REALS
    ):
        together = 0.95 if each <= _SMALL_BUDGET / 3 else 0.6 if each <= _SMALL_BUDGET else 0.25
        shares["quasi-newton"] = together - sum(shares.values())
    shares["cma-es"] = 1 - sum(shares.values())
    return ",".join(f"{name}:{share:.2f}" for name, share in shares.items())


def _cma_es(instance: Instance, coordinates: Coordinates, budget: Budget) -> dict[str, Any]:
    size, calls = len(coordinates.cells), budget.max_evaluations or math.inf
    terms = coordinates.count_of(REAL, INTEGER) + coordinates.high[coordinates.kinds == LABEL].sum()
    modelled = calls <= _MOST_CALLS_WITH_A_SURROGATE and terms <= _MOST_LINEAR_TERMS
    # On exact costs of reals alone, quasi-newton has done what a quadratic model could.
    modelled = modelled and (instance.noisy or coordinates.count_of(REAL) < size)
    values: dict[str, Any] = {
        "penalty": "adaptive",
        "search.mirrored": calls <= _MOST_WITH_MIRRORS * size or instance.noisy,
        "search.surrogate": bool(modelled and not structures_of(instance.encoding)),
    }
    # A larger population sees past ripples and noise, but needs more calls to converge.
    times = min(3.0, calls / (_SMALL_BUDGET * size)) if calls < math.inf else 1.0
    if times > 1:
        batch = max(2, instance.batch_size)
        values["search.population"] = batch * math.ceil(times * usual_population(size) / batch)
    return values
