import math
from types import SimpleNamespace

import numpy as np
import pytest

import heurx
from heurx.engine import worker
from heurx_sa import (
    Geometric,
    GreatDeluge,
    LateAcceptance,
    Linear,
    Logarithmic,
    LundyMees,
    Metropolis,
    Threshold,
)
from heurx_sa.calibration import temperature_accepting
from support import FIVE_CITIES, AssignmentInstance, cycle_of, five_cities, order_of

pytestmark = pytest.mark.filterwarnings("ignore::heurx.PythonSpeedWarning")


@pytest.fixture(autouse=True)
def uncompiled():
    with heurx.interpreted():
        yield


class Script:
    """Stands in for the random generator: these cities are drawn, and these uniform numbers."""

    def __init__(self, cities="", draws=()):
        self.cities, self.draws = order_of(cities), list(draws)

    def below(self, limit):
        return self.cities.pop(0) if limit > 1 else 0

    def unit(self):
        return self.draws.pop(0)


@heurx.component
class Recorded(Metropolis):
    def build(self, scene):
        real, steps = Metropolis().build(scene), scene.instance.steps

        def accept(cost, delta, temperature, rng):
            row = scene.instance.encoding.row()
            scene.solution.store(row)
            steps.append(
                (cycle_of(row), temperature, cost + delta, real.accept(cost, delta, temperature, rng))
            )
            return steps[-1][-1]

        return SimpleNamespace(accept=accept)


def walk(composition, **limits):
    composition.instance.steps = []
    return composition.run(seed=1, **limits), composition.instance.steps


def test_the_five_city_trace(monkeypatch):
    script = Script("CEDED", [0.02, 0.13])
    monkeypatch.setattr(worker, "rng_for", lambda seed, index: script)
    # The example cools before its first move, so that move is made at 0.9.
    options = {"search.initial_temperature": 0.9, "search.iterations_per_temperature": 1, "cooling.rate": 0.9}
    composition = five_cities("sa", acceptance=Recorded(), options=options)
    result, steps = walk(composition, start=order_of("BDECA"), max_iterations=5)
    assert steps == [
        (cycle_of("BDECA"), pytest.approx(0.9), 20, True),
        (cycle_of("BDEAC"), pytest.approx(0.81), 22, True),
        (cycle_of("BDAEC"), pytest.approx(0.729), 19, True),
        (cycle_of("BADEC"), pytest.approx(0.6561), 21, False),
        (cycle_of("BADEC"), pytest.approx(0.59049), 17, True),
    ]
    assert (cycle_of(result.solution), result.objective) == (cycle_of("BAEDC"), 17)
    assert script.cities == script.draws == []


@pytest.mark.parametrize(
    ("delta", "temperature", "draw", "accepted"),
    [
        (1, 0.0, 0.0, False),
        (-1000, 1e-9, 0.99, True),
        (2, 0.81, 0.0846, True),
        (2, 0.81, 0.0848, False),
        (math.inf, 1.0, 0.0, False),
    ],
)
def test_the_metropolis_rule(delta, temperature, draw, accepted):
    assert Metropolis().build(None).accept(0, delta, temperature, Script(draws=[draw])) == accepted


def test_metropolis_agrees_with_its_formula():
    rule = Metropolis().build(None)
    for delta, draw in np.random.default_rng(0).random((500, 2)) * [6, 1]:
        assert rule.accept(0, delta, 1.5, Script(draws=[draw])) == (draw <= math.exp(-delta / 1.5))


def test_the_other_criteria():
    scene = SimpleNamespace(
        budget=heurx.Budget(),
        instance=AssignmentInstance(),
        resolve=lambda *_, **__: None,
        run=SimpleNamespace(progress=lambda: 0.0),
    )

    def decisions(criterion, *steps):
        part = criterion.build(scene)
        return [part.accept(cost, delta, 2.0, None) for cost, delta in steps]

    assert decisions(Threshold(), (9, 2), (9, 2.1)) == [True, False]
    assert decisions(LateAcceptance(length=2), (10, -4), (6, 3), (9, 1), (9, -2), (7, 2)) == [1, 1, 0, 1, 1]
    assert decisions(GreatDeluge(rain=1), (10, -4), (6, 3), (9, 0.5), (9, -1), (8, 1)) == [1, 1, 0, 1, 0]


@pytest.mark.parametrize(
    ("cooling", "cool"),
    [
        (Geometric(rate=0.5), lambda t, k: t / 2),
        (Linear(step=3), lambda t, k: t - 3),
        (LundyMees(beta=0.2), lambda t, k: t / (1 + 0.2 * t)),
        (Logarithmic(coolings=4), lambda t, k: 16 / (1 + 15 * math.log(1 + k) / math.log(5))),
    ],
)
def test_a_textbook_schedule_holds_each_temperature_and_ends_below_the_final_one(cooling, cool):
    expected = [16.0]
    while (cooler := cool(expected[-1], len(expected))) > 1 - 1e-9:
        expected.append(cooler)
    options = {"search": {"initial_temperature": 16, "final_temperature": 1, "iterations_per_temperature": 3}}
    result, steps = walk(five_cities("sa", acceptance=Recorded(), cooling=cooling, options=options))
    assert [step[1] for step in steps] == pytest.approx(np.repeat(expected, 3))
    assert result.stop_reason == "finished"


@pytest.mark.parametrize("cooling", ["geometric", "linear", "logarithmic", "lundy-mees"])
def test_cooling_spans_the_budget(cooling):
    options = {"search": {"initial_temperature": 50, "final_temperature": 0.5}}
    composition = five_cities("sa", acceptance=Recorded(), cooling=cooling, options=options)
    temperatures = [step[1] for step in walk(composition, max_evaluations=1500)[1]]
    assert (len(temperatures), temperatures[0], temperatures[-1]) == (1499, 50, pytest.approx(0.5))
    assert (np.diff(temperatures) <= 0).all()


def test_reheating_follows_coolings_of_a_frozen_walk():
    search = {"initial_temperature": 1e-3, "iterations_per_temperature": 1, "reheat_after": 3, "reheat_to": 1}
    composition = five_cities("sa", acceptance=Recorded(), options={"search": search, "cooling.rate": 0.5})
    result, steps = walk(composition, start=order_of("BAEDC"), max_iterations=9)
    assert [step[1] / 1e-3 for step in steps] == pytest.approx([1, 0.5, 0.25, 0.125] * 2 + [1])
    assert result.counts["sa.reheats"] == 2


def test_a_walk_that_is_still_hot_is_not_reheated():
    def annealed(reheat_after):
        search = {"initial_temperature": 1e7, "final_temperature": 1e5, "iterations_per_temperature": 20}
        options = {"search": search | {"reheat_after": reheat_after}, "cooling.rate": 0.95}
        return heurx.compose("tsp", "sa", "uniform:20", preset="textbook", options=options).run(
            seed=1, max_iterations=1500
        )

    without, with_it = annealed(0), annealed(3)
    assert (with_it.solution, with_it.counts["sa.reheats"]) == (without.solution, 0)


def test_a_schedule_that_ends_is_reheated_for_as_long_as_the_budget_lasts():
    search = {"initial_temperature": 16, "final_temperature": 2, "iterations_per_temperature": 1}
    options = {"search": search | {"reheat_after": 99}, "cooling.rate": 0.5}
    _, steps = walk(five_cities("sa", acceptance=Recorded(), options=options), max_iterations=10)
    assert [step[1] for step in steps] == pytest.approx([16, 8, 4, 2, 8, 4, 2, 8, 4, 2])


def test_calibration_solves_for_the_acceptance_share_and_ends_on_a_flat_cost():
    uphill = np.random.default_rng(0).exponential(1e7, 500)
    assert np.exp(-uphill / temperature_accepting(uphill, 0.3)).mean() == pytest.approx(0.3, rel=0.02)
    flat = heurx.compose("tsp", "sa", {"distances": 1.0 * (FIVE_CITIES > 0)}).run(max_evaluations=300, seed=1)
    assert flat.composition["stages"][0]["search"][0]["options"]["initial_temperature"] == 0
    assert (flat.objective, flat.evaluations) == (5, 300)


@pytest.mark.parametrize("acceptance", ["metropolis", "threshold", "late-acceptance", "great-deluge"])
def test_each_criterion_solves_a_small_problem_by_default(acceptance):
    instance = AssignmentInstance(6)
    composition = heurx.compose(instance, "sa", acceptance=acceptance)
    assert (
        min(composition.run(max_evaluations=1000, seed=seed).objective for seed in range(4))
        == instance.optimum
    )
