"""What the genetic algorithm adds to recorded steps: parents, children and survivors."""

from collections.abc import Iterable
from typing import Any

from heurx import Run
from heurx_ga.population import Population


def note_parents(run: Run, population: Population, first: int, second: int) -> None:
    """Members are given by their slots, here and below."""
    one, other = (_member(run, population, slot) for slot in (first, second))
    pair = {"first": one["solution"], "first_objective": one["objective"]}
    run.log.append("parents", pair | {"second": other["solution"], "second_objective": other["objective"]})


def note_child(run: Run, population: Population, slot: int) -> None:
    run.log.append("children", _member(run, population, slot))


def note_survivors(run: Run, population: Population, slots: Iterable[int], best_before: float) -> None:
    """The step's own fields are those of the best member."""
    ranked = sorted(slots, key=lambda slot: population.costs[slot])
    for slot in ranked:
        run.log.append("survivors", _member(run, population, slot))
    log, best = run.log, population.costs[ranked[0]]
    run.note(move=None, delta=log.objective(best - best_before), accepted=True)
    run.note(objective=log.objective(best), solution=log.solution(population.rows[ranked[0]]))


def _member(run: Run, population: Population, slot: int) -> dict[str, Any]:
    solution = run.log.solution(population.rows[slot])
    return {"solution": solution, "objective": run.log.objective(population.costs[slot])}
