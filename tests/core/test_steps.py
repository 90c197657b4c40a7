import itertools
import json
import math

import numpy as np
import pytest

import heurx
from heurx.cli.steps import steps_table

SEARCHES = ["hill-climbing", "sa", "tabu", "ils", "grasp", "ga"]
PROBLEMS = {
    "tsp": lambda search: heurx.compose("tsp", search, "uniform:12"),
    "knapsack": lambda search: heurx.compose("knapsack", search, "uncorrelated:12"),
    "bits": lambda search: heurx.compose(heurx.CostFunction(sum, heurx.Bits(8)), search),
    "order": lambda search: heurx.compose(heurx.CostFunction(np.argmin, heurx.Permutation(6)), search),
    "reals": lambda search: heurx.compose(heurx.CostFunction(max, heurx.Reals(3, -1, 1)), search),
}


@pytest.fixture
def uncompiled():
    with heurx.interpreted():
        yield


def by_hand(search, **choices):
    choices = {"preset": "textbook", "neighbourhood": "adjacent-swap"} | choices
    return heurx.compose("tsp", search, "five-cities", **choices)


def tabu_table():
    steps = by_hand("tabu", tabu_memory="solutions").run(start=list("BEDCA"), max_iterations=3, steps=3).steps
    return [
        (
            {f"{c['move'][-5:]} {c['objective']:.0f}{' x' * c['tabu']}" for c in step["candidates"]},
            step["tabu"],
        )
        for step in steps
    ], ["".join(step["solution"]) for step in steps]


def test_tabu_search_compiled_gives_the_table_worked_by_hand():
    candidates, visited = tabu_table()
    assert candidates == [
        ({"EBDCA 22", "BDECA 21", "BECDA 21", "BEDAC 20", "AEDCB 17"}, []),
        ({"EADCB 20", "ADECB 19", "AECDB 21", "AEDBC 20", "BEDCA 19 x"}, ["BEDCA"]),
        ({"DAECB 22", "AEDCB 17 x", "ADCEB 21", "ADEBC 20", "BDECA 21"}, ["BEDCA", "AEDCB"]),
    ]
    assert visited == ["AEDCB", "ADECB", "ADEBC"]


@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.parametrize("search", SEARCHES)
def test_recording_leaves_the_walk_as_it_is(uncompiled, problem, search):
    composition = PROBLEMS[problem](search)
    plain, recorded = (
        composition.run(max_iterations=4, max_evaluations=400, seed=2, steps=n) for n in (0, 3)
    )
    for field in ("solution", "evaluations", "iterations", "counts"):
        assert getattr(plain, field) == getattr(recorded, field)
    assert plain.trace["current"] == recorded.trace["current"]
    assert (plain.steps, len(recorded.steps)) == ([], min(3, plain.iterations))
    steps = json.loads(recorded.to_json(), parse_constant=pytest.fail).get("steps", [])
    assert all(step.keys() >= {"move", "delta", "accepted", "objective"} for step in steps)
    assert not steps or steps_table(steps).startswith("iteration")


@pytest.mark.parametrize("problem", ["tsp", "knapsack"])
def test_annealing_decides_as_its_steps_say(uncompiled, problem):
    composition = heurx.compose(problem, "sa", PROBLEMS[problem]("sa").instance, preset="textbook")
    steps, sign = composition.run(max_iterations=150, steps=150, seed=1).steps, 1 if problem == "tsp" else -1
    assert {step["accepted"] for step in steps if step["draw"]} == {True, False}
    for before, step in itertools.pairwise(steps):
        assert step["objective"] == before["objective"] + (step["delta"] if step["accepted"] else 0)
        if step["draw"]:
            assert step["probability"] == pytest.approx(math.exp(-sign * step["delta"] / step["temperature"]))
            assert step["accepted"] == (step["draw"] <= step["probability"])


def test_aspiration_is_shown(uncompiled):
    costs = {"0000": 1, "1000": 2, "1100": 3, "1110": 4, "0110": 0}
    problem = heurx.CostFunction(lambda x: costs.get("".join(map(str, x)), 9), heurx.Bits(4))
    search = heurx.compose(problem, "tabu", preset="textbook", options={"tabu-memory.tenure": 5})
    steps = search.run(start=[0] * 4, max_iterations=4, steps=4).steps
    assert [step["aspiration"] for step in steps] == [False, False, False, True]
    assert steps[2]["tabu"] == ["add x[0]=0 until 6", "add x[1]=0 until 7"]


def test_survivors_are_the_elite_and_the_children(uncompiled):
    search = by_hand("ga", options={"search.population": 6})
    first, second = search.run(max_iterations=2, steps=2, seed=1).steps
    assert sorted(map(str, second["survivors"])) == sorted(
        map(str, [first["survivors"][0], *second["children"]])
    )
    members = [member["solution"] for member in first["survivors"]]
    assert all(pair["first"] in members and pair["second"] in members for pair in second["parents"])


def test_steps_are_stored_and_go_on_through_a_chain(uncompiled, tmp_path):
    result = by_hand("sa:0.5,tabu:0.5").run(max_iterations=4, steps=9, seed=1)
    assert ["temperature" in step for step in result.steps] == [True, True, False, False]
    result.save(tmp_path / "run.json")
    assert heurx.Result.load(tmp_path / "run.json").steps == result.steps


@pytest.mark.parametrize("steps", [-1, 10**6, 2.5])
def test_a_bad_count_is_refused(steps):
    with pytest.raises(heurx.InputError, match="steps"):
        by_hand("sa").run(steps=steps)
