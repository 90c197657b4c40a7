"""The promises of an instance and its solution."""

import json
import math
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from heurx.checks.fixture import Fixture, Inapplicable, broken, shown, trials

_ROWS = 10


def greedy_scores(fixture: Fixture) -> None:
    scores: Any = fixture.instance.greedy_scores(fixture.scene)
    if scores is None:
        raise Inapplicable("it has none")
    row, size = fixture.constructed(), fixture.instance.encoding.size
    elements, values = np.zeros(size, np.int64), np.zeros(size)
    for _ in trials(5):
        scores.begin(row, fixture.rng)
        for _ in range(size * size + 100):
            count = scores.candidates(row, elements, values)
            if count is None or not 0 <= count <= size:
                raise broken(scores, "candidates", f"returned {count}", "return how many it listed")
            if count == 0:
                break
            scores.add(row, int(elements[fixture.rng.below(count)]))
        else:
            raise broken(scores, "candidates", "never returned 0", "return 0 once the row is complete")
        fixture.require_valid(row, scores, "add")


def evaluation(fixture: Fixture) -> None:
    solution, instance = fixture.solution, fixture.instance
    for _ in trials(_ROWS):
        row = fixture.constructed()
        fixture.start(row)
        loaded, cost, objective, feasible = (
            fixture.row(),
            solution.cost,
            solution.objective(),
            solution.violation <= 0,
        )
        again = float(solution.evaluate())
        if not np.array_equal(fixture.row(), loaded):
            raise broken(solution, "evaluate", "changed the solution", "only read `values`", solution=row)
        if not (fixture.agree(cost, again) or (cost == math.inf and math.isnan(again))):
            problem = f"gave {shown(cost)} and then {shown(again)} for the same solution"
            raise broken(solution, "evaluate", problem, "make it depend on `values` alone", solution=row)
        if not (feasible or solution.may_violate()):
            problem = f"is False, but a solution has a violation of {shown(solution.violation)}"
            raise broken(solution, "may_violate", problem, "return True, or repair it", solution=row)
        if feasible and math.isfinite(cost):
            _require_same_verdict(fixture, row, -objective if instance.maximize else objective)


def storage(fixture: Fixture) -> None:
    solution, other = fixture.solution, fixture.twin()
    solution.load(fixture.constructed())
    if solution.evaluate() is None:
        raise broken(solution, "evaluate", "returned None", "return the cost")
    if solution is other.solution or np.shares_memory(solution.values, other.solution.values):
        problem = "gave two solutions that share their values"
        raise broken(fixture.instance, "solution", problem, "allocate new arrays in every call")
    for _ in trials(_ROWS):
        row = fixture.constructed()
        given = row.copy()
        cost = fixture.run.evaluate(given)
        if np.shares_memory(given, solution.values) or not np.array_equal(given, row):
            raise broken(solution, "load", "kept or changed the row that it was given", "copy from it")
        stored = fixture.row()
        fixture.require_valid(stored, solution, "store", solution=row)
        other.start(other.constructed() if _ % 2 else fixture.instance.encoding.row())
        if not fixture.agree(cost, float(solution.evaluate())) and math.isfinite(cost):
            problem = "gave two solutions, of which one changes the other's cost"
            raise broken(
                fixture.instance, "solution", problem, "allocate new caches in every call", solution=row
            )
        other.start(stored)
        if not fixture.agree(cost, other.solution.cost):
            problem = (
                f"gave a cost of {shown(other.solution.cost)} to a stored solution of cost {shown(cost)}"
            )
            raise broken(solution, "load", problem, "rebuild every cache in `refresh`", solution=row)


def export(fixture: Fixture) -> None:
    instance = fixture.instance
    fixture.start()
    row, cost = fixture.row(), fixture.solution.cost
    try:
        exported = json.loads(json.dumps(instance.export(row), default=lambda value: value.tolist()))
    except (AttributeError, TypeError):
        fix = "return lists, dicts, numbers and text"
        raise broken(instance, "export", "returned what JSON cannot hold", fix, solution=row) from None
    try:
        fixture.start(instance.encoding.row_from(instance.parse(exported)))
    except ValueError as error:
        problem = f"refused what `export` gave: {str(error).splitlines()[0]}"
        raise broken(instance, "parse", problem, "make it the reverse of `export`", solution=row) from None
    if not fixture.agree(cost, fixture.solution.cost):
        problem = "gave another solution than the one exported"
        raise broken(instance, "parse", problem, "make it the reverse of `export`", solution=row)


def solution_files(fixture: Fixture) -> None:
    instance = fixture.instance
    fixture.start()
    row, cost = fixture.row(), fixture.solution.cost
    fix = "make it the reverse of `write_solution`"
    with tempfile.TemporaryDirectory() as folder:
        try:
            instance.write_solution(row, Path(folder, "solution"))
            fixture.start(instance.encoding.row_from(instance.read_solution(Path(folder, "solution"))))
        except ValueError as error:
            problem = f"refused a saved solution: {str(error).splitlines()[0]}"
            raise broken(instance, "read_solution", problem, fix, solution=row) from None
    if not fixture.agree(cost, fixture.solution.cost):
        raise broken(instance, "read_solution", "gave another solution than was saved", fix, solution=row)


def _require_same_verdict(fixture: Fixture, row: np.ndarray, objective: float) -> None:
    instance = fixture.instance
    assessed = instance.assess(row, fixture.solution)
    if not assessed.feasible:
        problem = "found no violation in a solution that `assess` calls infeasible"
        raise broken(fixture.solution, "evaluate", problem, "set `self.violation` there", solution=row)
    if not fixture.agree(float(assessed.objective), objective):
        negated = fixture.agree(float(assessed.objective), -objective)
        raise broken(
            fixture.solution,
            "evaluate",
            f"implies the objective {shown(objective)}, but {type(instance).__name__}.assess gives "
            f"{shown(assessed.objective)}" + ": the sign is wrong" * negated,
            "return the objective, or minus the objective if `maximize` is true",
            solution=row,
        )
