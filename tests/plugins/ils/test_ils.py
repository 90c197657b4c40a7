import math

import numpy as np
import pytest

import heurx
from heurx.engine.worker import Worker
from heurx.protocols.rng import rng_for
from heurx_ils import NotWorse, RandomWalk, Slack
from support import AssignmentInstance


@pytest.fixture(autouse=True)
def uncompiled():
    with heurx.interpreted():
        yield


@heurx.component
class Watcher:
    """Accepts what is not worse, and notes what it was asked."""

    asked: list

    def build(self, scene):
        return self

    def accept(self, cost, delta, temperature, rng):
        self.asked.append((cost, delta, temperature))
        return delta <= 0


def watched(**options):
    watcher = Watcher(asked=[])
    search = heurx.compose(AssignmentInstance(), "ils", acceptance=watcher, options={"search": options})
    with pytest.warns(heurx.PythonSpeedWarning):
        return search.run(max_iterations=60, seed=2), np.array(watcher.asked).T


@pytest.mark.parametrize("acceptance", ["slack", "not-worse", "random-walk", "metropolis", "late-acceptance"])
def test_any_criterion_leads_past_a_local_optimum_to_the_optimum(acceptance):
    instance = AssignmentInstance(12, seed=1)
    search = heurx.compose(instance, "ils", acceptance=acceptance)
    assert search.run(max_iterations=0, seed=1).objective > instance.optimum
    found = search.run(max_iterations=500, target=instance.optimum, seed=1)
    assert found.objective == instance.cost(found.solution) == instance.optimum


def test_a_rejected_solution_is_undone_and_an_accepted_one_is_kept():
    found, (costs, deltas, _) = watched()
    assert len(costs) == found.iterations == 60 and deltas.max() > 0 > deltas.min()
    assert (np.diff(costs) == np.minimum(deltas[:-1], 0)).all()


def test_the_temperature_ends_at_zero_unless_it_is_given():
    temperatures = watched()[1][2]
    assert temperatures.max() > 0 == temperatures[-1]
    assert set(watched(temperature=3.5)[1][2]) == {3.5}


def test_kicks_grow_while_they_are_undone():
    run, seen = Worker(AssignmentInstance(2), 1, 0, print).run, []
    elite = heurx.Elite(run, run.solution.snapshot(), NotWorse().build(None), heurx.Worsening(math.inf), 0, 0)
    for delta in (0, 0, 0, 5, -1, 5):
        elite.keep(10)
        elite.offer(10 + delta)
        elite.go_back()
        seen.append(elite.escalation)
    assert seen == [1, 2, 2, 1, 0, 0]


@pytest.mark.parametrize(
    ("criterion", "chances"),
    [(Slack(), [1, 1, 0.75, 0, 0]), (NotWorse(), [1, 1, 0, 0, 0]), (RandomWalk(), [1, 1, 1, 1, 0])],
)
def test_criteria_accept_as_they_say(criterion, chances):
    part, rng = criterion.build(None), rng_for(1)
    shares = [np.mean([part.accept(9, d, 2, rng) for _ in range(1000)]) for d in (-1, 0, 1, 4, math.inf)]
    assert shares == pytest.approx(chances, abs=0.04)


def test_a_descent_that_draws_its_moves_follows_a_kick_that_names_its_sites():
    options = {"search.samples": 40}
    search = heurx.compose("tsp", "ils", "uniform:60", neighbourhood="two-opt", options=options)
    assert search.run(max_iterations=30, seed=1).evaluations > 31 * 40


def test_a_cost_function_alone_is_enough_and_its_budget_holds():
    calls = []

    def wrong_bits(bits):
        calls.append(1)
        return float((bits != np.arange(12) % 2).sum())

    found = heurx.minimize(wrong_bits, heurx.Bits(12), search="ils", max_evaluations=300, seed=1)
    assert found.objective == 0 and len(calls) == found.evaluations <= 300
