"""Every registered search, with its defaults, on every problem and on a function of each encoding."""

import itertools
from functools import cache

import numpy as np
import pytest

import heurx
from heurx.plugins import installed

EVALUATIONS = 6000
WEIGHTS = np.random.default_rng(5).normal(size=(10, 10))
CENTRE = np.array([0.5, -1.5, 2.0])
FUNCTIONS = {
    "permutation": heurx.CostFunction(
        lambda x: WEIGHTS[x[:-1], x[1:]] @ np.arange(1, 6), heurx.Permutation(6)
    ),
    "bits": heurx.CostFunction(lambda x: x @ WEIGHTS @ x, heurx.Bits(10), maximize=True),
    "integers": heurx.CostFunction(lambda x: WEIGHTS[x, range(5)] @ (x + 1), heurx.Integers(5, 4)),
    "reals": heurx.CostFunction(lambda x: ((x - CENTRE) ** 2).sum(), heurx.Reals(3, -2, 2)),
}
# Any other problem is run on its instance for checks, which is too large for brute force.
ENUMERABLE = {"tsp": "uniform:7", "knapsack": "chu-beasley:11,constraints=2,seed=3"}
# These need numbers, or moves that can be made on a row, and must refuse the other problems.
SPECIALISTS = {
    "cma-es": ["reals", "mlp-training"],
    "quasi-newton": ["reals", "mlp-training"],
    "coordinate-search": ["reals", "mlp-training", "bits", "integers", "knapsack"],
    "one-plus-lambda": [*FUNCTIONS, "mlp-training"],
}
PROBLEMS = {found.entry.name: found for found in installed().entries("heurx_problems")}
SEARCHES = [found.entry for found in installed().entries("heurx_searches")]


def composed(name, search):
    if name in FUNCTIONS:
        return heurx.compose(FUNCTIONS[name], search)
    return heurx.compose(
        name, search, ENUMERABLE.get(name) or getattr(PROBLEMS[name].load(), "for_checks", None)
    )


@cache
def brute_force(name):
    instance = composed(name, "auto").instance
    size, solution = instance.encoding.size, instance.solution()
    permuted, labels = instance.encoding.name == "permutation", range(getattr(instance.encoding, "count", 2))
    rows = itertools.permutations(range(size)) if permuted else itertools.product(labels, repeat=size)
    with heurx.interpreted():
        verdicts = [instance.assess(np.array(row, instance.encoding.dtype), solution) for row in rows]
    return (max if instance.maximize else min)(verdict.objective for verdict in verdicts if verdict.feasible)


@pytest.mark.parametrize("search", SEARCHES, ids=lambda entry: entry.name)
@pytest.mark.parametrize("name", [*PROBLEMS, *FUNCTIONS])
def test_every_search_solves_every_problem(name, search):
    if search.fits not in (None, name):
        pytest.skip(f"{search.name} is for {search.fits}")
    if name not in SPECIALISTS.get(search.name, [name]):
        with pytest.raises(heurx.InputError, match="needs"):
            composed(name, search.name).validate()
        return
    composition = composed(name, search.name)
    result, again = (composition.run(max_evaluations=EVALUATIONS, seed=1) for _ in range(2))
    assert result.feasible and 0 < result.evaluations <= EVALUATIONS
    assert (again.solution, again.evaluations) == (result.solution, result.evaluations)
    for limit in (1, 2, 37):
        assert composition.run(max_evaluations=limit, seed=2).evaluations <= limit

    if name == "reals":
        assert result.solution == pytest.approx(CENTRE, abs=0.01)
    elif (name, search.name) == ("knapsack", "coordinate-search"):
        # It takes the items to be independent, which a capacity makes untrue.
        assert result.objective <= brute_force(name)
    elif name in ENUMERABLE or name in FUNCTIONS:
        # Hill climbing promises a local optimum only, so it gets many starts.
        others = range(20) if search.name == "hill-climbing" else ()
        found = [result.objective, *(composition.run(max_evaluations=500, seed=s).objective for s in others)]
        assert (max if result.sense == "maximize" else min)(found) == pytest.approx(brute_force(name))
    else:
        first = composition.run(max_evaluations=1, seed=1).objective
        assert result.objective > first if result.sense == "maximize" else result.objective < first


@pytest.mark.parametrize("name", PROBLEMS)
def test_a_problem_and_its_components_keep_their_contracts(name):
    heurx.check(name, compile=False)


@pytest.mark.parametrize(
    ("role", "entry"),
    [
        pytest.param(role.name, found.entry, id=f"{role.name}-{found.entry.name}-{found.entry.fits or 'any'}")
        for role in {role.hook: role for role in reversed(installed().roles.values())}.values()
        for found in installed().entries(role.hook)
        if found.entry.fits in (None, *FUNCTIONS)
    ],
)
def test_a_generic_component_keeps_its_contract(role, entry):
    limited = heurx.CostFunction(sum, heurx.Bits(6), violation=lambda x: 2 - x.sum())
    problem = (
        limited
        if role == "penalty"
        else FUNCTIONS[entry.fits or SPECIALISTS.get(entry.name, ["permutation"])[0]]
    )
    heurx.check(problem, compile=False, **{role: entry.name})
