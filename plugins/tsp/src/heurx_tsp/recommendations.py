"""What `auto` runs on tours."""

from heurx import Budget

from .cities import Cities

_EVALUATIONS_A_SECOND = 2e6
# Seconds for each city, on a nominal core.
_FIRST_DESCENT = 2.5e-5
_EVOLUTION_AT_10_000 = 5e-5
_FEWEST_TO_EVOLVE = 10
_POLISH = 0.1


def recommendations_for(cities: Cities, budget: Budget) -> list[str]:
    """Edge assembly wins wherever a population has time to converge, and iterated local search elsewhere."""
    n, seconds = len(cities), budget.evaluations(_EVALUATIONS_A_SECOND) / _EVALUATIONS_A_SECOND
    if n < _FEWEST_TO_EVOLVE or seconds < _EVOLUTION_AT_10_000 * n * max(1.0, n / 10_000) ** 0.4:
        return ["ils", "tabu", "sa", "ga"]
    if budget.time_limit is None and budget.max_evaluations is None:
        # There is nothing to share out, so a chain's first search might never end.
        return ["ga", "ils", "tabu", "sa"]
    # The first search gives a good tour early, and the last mends what the population had in common.
    first = round(min(0.1, max(0.01, _FIRST_DESCENT * n / seconds)), 2) if cities.symmetric else 0.3
    return [f"ils:{first:g},ga:{1 - first - _POLISH:g},ils:{_POLISH:g}", "ga", "ils", "tabu", "sa"]
