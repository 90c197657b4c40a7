"""What the course protocol fixes, and what it studies. Levels are relative; `scaling` makes them absolute."""

from collections.abc import Sequence
from typing import Any

from heurx.errors import InputError, suggest

SEEDS = 5
TEMPERATURE, RATE, REHEATING = "search.initial_temperature", "cooling.rate", "search.reheat_after"
RULE, TENURE = "tabu-memory.rule", "tabu-memory.tenure"
MUTATION, CROSSOVER = "search.mutation_probability", "search.crossover_probability"

# In units u of an instance's cost scale.
TEMPERATURES = {"0.2u": 0.2, "1u": 1.0, "5u": 5.0}
FINAL_TEMPERATURE = 0.05
RATES = [0.8, 0.95, 0.99]
REHEAT_AFTER = 10
# In units of its size n.
TENURES = {
    "0.01n-0.02n": (0.01, 0.02),
    "0.05n-0.1n": (0.05, 0.1),
    "0.15n-0.3n": (0.15, 0.3),
    "0.5n-1n": (0.5, 1.0),
    "2n-4n": (2.0, 4.0),
}
ITERATIONS_PER_TEMPERATURE, GENERATIONS, GRASP_ITERATIONS = 20, 50, 1
# Reheating may keep annealing from ever ending, so it gets about twice the longest schedule.
MOST_TEMPERATURES = 1000
STALL, POPULATION, CANDIDATE_LIST = 2000, 20, 3

METHODS = {"sa": "annealing", "tabu": "tabu search", "ga": "the genetic algorithm", "grasp": "GRASP"}
GRASP_START = {"construction": "grasp"}, {"construction.size": CANDIDATE_LIST}
_INSTANCES = {
    "tsp": "{uniform,clustered}:{40,50,60,80,100},seed={1..2}",
    "knapsack": "{uncorrelated,weakly-correlated}:{50,75,100,150,200},seed={1..2}",
}


def syllabus(problem: str, instances: Sequence[Any], seeds: int | None) -> dict[str, Any]:
    """The protocol in the form of a study file."""
    if problem not in _INSTANCES:
        raise InputError(f"there is no course protocol for {problem!r}", suggest(problem, _INSTANCES))
    annealing = {TEMPERATURE: list(TEMPERATURES), RATE: RATES, REHEATING: [0, REHEAT_AFTER]}
    tabu = {RULE: ["any", "all"], TENURE: list(TENURES), "search.aspiration": False}
    genetic = {MUTATION: [0.01, 0.05, 0.1, 0.2], CROSSOVER: [0.1, 0.3, 0.5, 0.7], "search.mutate": "child"}
    algorithms: dict[str, dict[str, Any]] = {
        "sa": {"cooling": "geometric", "options": annealing},
        "tabu": {"tabu-memory": "attributes", "options": tabu},
        "ga": {"options": genetic | {"search.population": POPULATION, "search.restart": False}},
        "grasp": {**GRASP_START[0], "options": GRASP_START[1]},
    }
    return {
        "problem": problem,
        "instances": list(instances) or [_INSTANCES[problem]],
        "seeds": SEEDS if seeds is None else seeds,
        "algorithms": {name: {"preset": "textbook", **table} for name, table in algorithms.items()},
    }
