"""The generated deltas, against the plain evaluation and against numpy itself."""

import itertools

import numpy as np
import pytest

import heurx
from array_models import STEPS, random_model
from heurx_model import Model
from heurx_model.search.rows import segments_of

pytestmark = pytest.mark.usefixtures("quick_and_uncompiled")


def walk(model, steps, judge=None):
    """Price moves of every operator, make half of them, and compare each time."""
    engine, rng = model.engine, heurx.Rng(np.uint64(1))
    solution = engine.solution()
    row = model.encoding.row()
    segments_of(model.joint).construct(row, rng)
    solution.load(row)
    edits = engine.edits(solution)
    for step in range(steps):
        edits.write(edits.draw(rng.below(len(engine.operators)), rng))
        before, delta = solution.cost, solution.price(np.inf)
        if step % 2:
            solution.state.undo()
            continue
        solution.commit()
        found = model.assess(solution.values)
        assert model.encoding.fault(solution.values) is None
        assert solution.cost == pytest.approx(before + delta, abs=1e-9 * abs(before))
        assert solution.objective() == pytest.approx(found.objective)
        assert solution.violation == pytest.approx(sum(found.metrics["violations"].values()))
        assert (solution.violation == 0) == found.feasible
        if judge:
            assert judge(model.export(solution.values)) == (pytest.approx(found.objective), found.feasible)


@pytest.mark.parametrize("seed", range(len(STEPS) // 3))
def test_deltas_equal_full_evaluation(seed):
    model, judge = random_model(seed, (3, 4), 5, 40 if seed % 4 == 1 else 5)
    walk(model, 40, judge)


@pytest.mark.parametrize("seed", [0, 3])
def test_small_models_match_brute_force(seed):
    model, judge = random_model(seed, (2, 3), 2, 3)
    rows = itertools.product(*[range(3)] * 4, *[range(2)] * 2, [(0, 1), (1, 0)])
    judged = [judge(model.export(np.array([*row[:-1], *row[-1]]))) for row in rows]
    feasible = [objective for objective, holds in judged if holds]
    result = model.solve(max_evaluations=1500, seed=1)
    assert result.feasible == bool(feasible)
    assert not feasible or result.objective == pytest.approx(min(feasible))


def test_stopping_early_refuses_only_moves_above_the_bound():
    model, _ = random_model(1, (3, 4), 5, 5)
    engine, rng = model.engine, heurx.Rng(np.uint64(2))
    solution = engine.solution()
    solution.load(model.encoding.row())
    edits, stopped = engine.edits(solution), 0
    for _ in range(100):
        move = edits.draw(rng.below(len(engine.operators)), rng)
        edits.write(move)
        early = solution.price(solution.tolerance())
        solution.state.undo()
        edits.write(move)
        delta = solution.price(np.inf)
        assert early == delta or (early == np.inf and delta > 0)
        stopped += early == np.inf
        solution.commit() if delta < 0 else solution.state.undo()
    assert stopped


def test_lists_beside_an_array():
    m = Model()
    stops, late = m.lists("routes", range(1, 6), 2, start=0, end=0), m.bits("late", 6)
    legs = m.table(np.arange(36).reshape(6, 6) % 7)[stops.previous, stops]
    m.minimize("cost", (legs * (1 + late[stops])).sum())
    m.require("on time", (np.cumsum(legs, axis=1) <= 8) | late[stops])
    walk(m, 60)


def test_chains_that_loops_build_are_not_too_deep():
    m = Model()
    x = m.integers("x", 1200, 3)
    highest = x[0]
    for cell in x:
        highest = np.maximum(highest - 1, cell)
    m.minimize("cost", sum(number % 5 * cell for number, cell in enumerate(x)) + highest)
    m.require("total", sum(x) >= 9)
    walk(m, 4)


def test_the_stamp_can_run_out():
    model, _ = random_model(2)
    solution = model.solution()
    solution.load(model.encoding.row())
    cost, solution.state.stamp = solution.cost, 2**31
    solution.renew()
    assert (solution.cost, solution.state.stamp) == (cost, 2)
