"""Turns the protocol's relative levels into options for one instance."""

import math
from collections.abc import Iterable
from typing import Any

import attrs

from heurx_study.course import syllabus
from heurx_study.design.model import Design
from heurx_study.running.planner import Planner
from heurx_study.store.records import Finding, Variant

_MOST_CANDIDATES = 5000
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

    def __init__(self, design: Design, stored: Iterable[tuple[int, str, str]], effort: float) -> None:
        super().__init__(design, stored)
        # The protocol ends by comparing times.
        self.timed, self._effort = True, effort
        self._moves = {name: self._plain_moves(name) for name in self.instances.records}
        self._units = {name: self._unit(name) for name in self.instances.records}

    def fitted(self, instance: str, variant: Variant) -> Variant:
        roles, options = self._moves[instance]
        options, budget = {**variant.options, **options}, {}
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
        return attrs.evolve(variant, roles={**variant.roles, **roles}, options=options, budget=budget)

    def finding(self) -> Finding:
        sentences = [
            "Every method starts from random feasible solutions, with plain moves and no extras. n is an "
            "instance's size, and u its cost scale: the temperature that accepts half of a sample of uphill "
            "moves, over the square root of n.",
            f"Annealing cools geometrically to {syllabus.FINAL_TEMPERATURE}u, with "
            f"{syllabus.ITERATIONS_PER_TEMPERATURE * self._effort:g}n iterations at each temperature and at "
            f"most {syllabus.MOST_TEMPERATURES} temperatures. Reheating goes back to half of the initial "
            f"temperature after {syllabus.REHEAT_AFTER} coolings without improvement.",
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

    def _plain_moves(self, instance: str) -> tuple[dict[str, str], dict[str, Any]]:
        """Roles and options that undo what the problem does to focus its moves."""
        size = self.instances.records[instance].size
        if self.design.problem == "knapsack":
            return {}, {"problem.core": max(2, size)}
        details = self.instances.load(self.instances.sources[instance], {}).instance.details()
        roles = {} if details["symmetric"] else {"neighbourhood": "or-opt"}
        return roles, {"neighbourhood.candidates": min(_MOST_CANDIDATES, max(1, size - 1))}

    def _unit(self, instance: str) -> float:
        """Annealing's own calibration measures the costs."""
        size, (roles, options) = self.instances.records[instance].size, self._moves[instance]
        annealing = self.design.variants[0]
        probe = attrs.evolve(annealing, roles={**annealing.roles, **roles}, options=options | _PROBE)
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
