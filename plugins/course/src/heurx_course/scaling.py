"""Turns the protocol's relative levels into options for one instance."""

import math
import os
from typing import Any

import attrs

from heurx_course import syllabus
from heurx_study import Design, Finding, Planner, Variant

# Annealing that calibrates itself, and then cools to its end in a few steps.
# Where no move is uphill, it never cools; so it has a limit, far above what calibrating takes.
_PROBE = {
    "search.initial_acceptance": 0.5,
    "search.final_temperature": 0,
    "search.iterations_per_temperature": 1,
    "cooling.rate": 0.01,
}
_PROBE_ITERATIONS_PER_VALUE = 1000


class ScalingPlanner(Planner):
    """`effort` multiplies the length of every run."""

    def __init__(self, design: Design, folder: str | os.PathLike[str] | None, effort: float) -> None:
        super().__init__(design, folder)
        # The protocol ends by comparing times.
        self.timed, self._effort = True, effort
        self._units = {name: self._unit(name) for name in self.instances.records}

    def fitted(self, instance: str, variant: Variant) -> Variant:
        options, budget = {**variant.options, **self._every_item(instance)}, {}
        size = self.instances.records[instance].size
        if variant.algorithm == "sa":
            unit, hold = self._units[instance], self._scaled(syllabus.ITERATIONS_PER_TEMPERATURE * size)
            options[syllabus.TEMPERATURE] = _rounded(
                unit * syllabus.TEMPERATURES[options[syllabus.TEMPERATURE]]
            )
            options["search.final_temperature"] = _rounded(unit * syllabus.FINAL_TEMPERATURE)
            options["search.iterations_per_temperature"] = hold
            budget["max_iterations"] = syllabus.MOST_TEMPERATURES * hold
        elif variant.algorithm == "tabu":
            shortest, longest = _tenures(options.pop(syllabus.TENURE), size)
            options |= {"tabu-memory.min_tenure": shortest, "tabu-memory.max_tenure": longest}
            budget["max_stall"] = self._scaled(syllabus.STALL)
        else:
            per_value = syllabus.GENERATIONS if variant.algorithm == "ga" else syllabus.GRASP_ITERATIONS
            budget["max_iterations"] = self._scaled(per_value * size)
        return attrs.evolve(variant, options=options, budget=budget)

    def finding(self) -> Finding:
        sentences = [
            "Every method has the textbook preset: random feasible starts, plain moves, no extras. n is an "
            "instance's size, and u its cost scale: the temperature that accepts half of a sample of uphill "
            "moves, over the square root of n.",
            f"Annealing cools geometrically to {syllabus.FINAL_TEMPERATURE}u, with "
            f"{syllabus.ITERATIONS_PER_TEMPERATURE * self._effort:g}n iterations at each temperature and at "
            f"most {syllabus.MOST_TEMPERATURES} temperatures. Reheating goes back to half of the initial "
            f"temperature once the cost has stood still for {syllabus.REHEAT_AFTER} coolings or more.",
            f"Tabu search prices all neighbours, has no aspiration, and stops after "
            f"{self._scaled(syllabus.STALL):,} iterations without improvement.",
            f"The genetic algorithm has {syllabus.POPULATION} members, one of them elite, roulette "
            f"selection, one-point crossover with repair and {syllabus.GENERATIONS * self._effort:g}n "
            "generations. The mutation probability is per child, not per gene.",
            f"GRASP draws from the {syllabus.CANDIDATE_LIST} best candidates, and on its own makes "
            f"{syllabus.GRASP_ITERATIONS * self._effort:g}n constructions, each with a descent.",
        ]
        initial = f"Initial temperatures ({', '.join(syllabus.TEMPERATURES)})"
        header = ["Instance", "n", initial, "Final", "Tenure ranges"]
        return Finding("Levels", sentences, header, [self._levels_of(name) for name in self._units])

    def _levels_of(self, instance: str) -> list[str]:
        size, unit = self.instances.records[instance].size, self._units[instance]
        return [
            instance,
            str(size),
            ", ".join(f"{_rounded(unit * share):g}" for share in syllabus.TEMPERATURES.values()),
            f"{_rounded(unit * syllabus.FINAL_TEMPERATURE):g}",
            ", ".join("{}-{}".format(*_tenures(level, size)) for level in syllabus.TENURES),
        ]

    def _every_item(self, instance: str) -> dict[str, Any]:
        """A knapsack would keep its moves to a core of items, which is an option of the problem."""
        size = self.instances.records[instance].size
        return {"problem.core": max(2, size)} if self.design.problem == "knapsack" else {}

    def _unit(self, instance: str) -> float:
        """Annealing's own calibration measures the costs."""
        size = self.instances.records[instance].size
        probe = attrs.evolve(self.design.variants[0], options=self._every_item(instance) | _PROBE)
        result = self.composition(instance, probe).run(
            max_iterations=_PROBE_ITERATIONS_PER_VALUE * (size + 200), seed=0
        )
        if result.stop_reason == "interrupted":
            raise KeyboardInterrupt
        temperature = result.composition["stages"][0]["search"][0]["options"]["initial_temperature"]
        return float(temperature / math.sqrt(size)) if temperature else 1.0

    def _scaled(self, count: int) -> int:
        return max(1, round(count * self._effort))


def _tenures(level: str, size: int) -> tuple[int, int]:
    shortest, longest = (max(1, round(share * size)) for share in syllabus.TENURES[level])
    return shortest, longest


def _rounded(value: float) -> float:
    return float(f"{value:.3g}")
