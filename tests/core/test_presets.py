"""Defaults follow what a search is, and results say where each came from."""

import ast
from importlib import metadata
from pathlib import Path
from typing import ClassVar

import numpy as np
import pytest
from click.testing import CliRunner

import heurx
from heurx import InputError, Preset, component, option
from heurx.cli.main import heurx as command
from heurx.plugins import Entry, Registry, hookimpl, installed
from heurx_sa import Annealing
from heurx_tabu import Attributes, TabuSearch
from support import AssignmentInstance

SEARCHES = ["hill-climbing", "sa", "tabu", "ga", "ils", "grasp"]
WEIGHTS = np.arange(1, 13)
PROBLEMS = {
    "tsp": ("tsp", "uniform:14"),
    "asymmetric": ("tsp", {"distances": np.random.default_rng(0).integers(1, 99, (9, 9))}),
    "knapsack": ("knapsack", "uncorrelated:20"),
    "network": ("mlp-training", "spirals:16,arms=2"),
    "permutation": (heurx.CostFunction(lambda x: WEIGHTS @ x, heurx.Permutation(12)), None),
    "integers": (heurx.CostFunction(lambda x: WEIGHTS @ x, heurx.Integers(12, 5)), None),
    "reals": (heurx.CostFunction(lambda x: WEIGHTS @ x**2, heurx.Reals(12, -1, 1)), None),
    "constrained": (
        heurx.CostFunction(lambda x: -WEIGHTS @ x, heurx.Bits(12), violation=lambda x: x.sum() - 4),
        None,
    ),
}


def walk(composition):
    with heurx.interpreted():
        result = composition.run(max_evaluations=150, seed=3)
    return result.solution, result.iterations, result.trace["current"]


def members(plan, role):
    return plan["stages"][0][role]


@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.parametrize("search", SEARCHES)
def test_a_name_its_object_and_an_empty_subclass_take_one_walk(search, problem):
    cls = installed().find("heurx_searches", search).load()
    problem, instance = PROBLEMS[problem]
    named = heurx.compose(problem, search, instance)
    subclass = type("Mine", (cls,), {})
    assert walk(named) == walk(named.with_search(cls())) == walk(named.with_search(subclass()))


@pytest.mark.parametrize("problem", PROBLEMS)
@pytest.mark.parametrize("search", SEARCHES)
def test_the_textbook_preset_starts_at_random_and_takes_no_tuning(search, problem):
    problem, instance = PROBLEMS[problem]
    composition = heurx.compose(problem, search, instance, preset="textbook")
    with heurx.interpreted():
        result = composition.run(max_evaluations=150, seed=1)
        assert heurx.replay(result, problem=problem, instance=instance).solution == result.solution
    (stage,) = result.composition["stages"]
    assert stage["construction"][0]["name"] == ("grasp" if search == "grasp" else "random")
    chosen = [member for role, members in stage.items() if role != "share" for member in members]
    sources = {source for member in chosen for source in member["sources"].values()}
    assert sources <= {"default", "worked out", "preset textbook"}
    assert result.composition["preset"] == "textbook"


def test_the_textbook_moves_on_a_tour_reach_every_pair_of_cities():
    points = np.random.default_rng(1).random((40, 2))
    options = {"search.strategy": "best"}
    with heurx.interpreted():
        descent = heurx.compose("tsp", "hill-climbing", points[:16], preset="textbook", options=options)
        path = points[descent.run(max_iterations=99, seed=1).solution]
    after = np.roll(path, -1, axis=0)
    edge = np.hypot(*(path - after).T)
    joined = np.hypot(*(path[:, None] - path).T) + np.hypot(*(after[:, None] - after).T)
    assert (joined - edge - edge[:, None])[~np.eye(16, dtype=bool)].min() > -1e-12


def test_an_object_keeps_what_it_sets_even_to_the_declared_default():
    @component
    class Impatient(TabuSearch):
        return_after: int | None = option(7, "Sooner.")

    def options(search, role="search", **roles):
        with heurx.interpreted():
            return members(heurx.compose("tsp", search, "uniform:99", **roles).dry_run(), role)[0]["options"]

    tuned = options("tabu")
    assert options(TabuSearch(return_after=0))["return_after"] == 0 != tuned["return_after"]
    assert options(Impatient()) == tuned | {"return_after": 7}
    assert options("tabu", "tabu-memory")["tenure_scale"] < 1
    assert options("tabu", "tabu-memory", tabu_memory=Attributes(tenure_scale=1))["tenure_scale"] == 1
    assert options("tabu", "tabu-memory", tabu_memory=Attributes()) == options("tabu", "tabu-memory")


@component
class OwnAnnealing:
    kind: ClassVar = "sa"
    roles: ClassVar = {"neighbourhood": None}
    cooling_range: float = option(2.0, "As the bundled search has it.")

    def build(self, scene):
        return heurx.HillClimbing().build(scene)


@pytest.mark.parametrize("problem", ["tsp", "constrained", "reals"])
def test_a_third_partys_search_gets_the_moves_penalty_and_tuning_of_its_kind(problem):
    problem, instance = PROBLEMS[problem]
    with heurx.interpreted():
        ours, theirs = (heurx.compose(problem, s, instance).plan()[0] for s in (Annealing, OwnAnnealing))
    for role in theirs.roles.keys() - {"search"} | {"neighbourhood"}:
        assert theirs.roles[role] == ours.roles[role]
    assert ("penalty" in theirs.roles) == ("penalty" in ours.roles)
    tuned = ours.roles["search"][0].component.cooling_range
    assert theirs.roles["search"][0].component.cooling_range == (tuned or 2.0)


def test_a_dry_run_prints_every_value_with_its_source_and_writes_nothing(tmp_path):
    words = ["compose", "--problem=tsp", "--instance=uniform:9", "--search=sa", "--set=cooling.rate=0.9"]
    with heurx.interpreted():
        printed = CliRunner().invoke(command, [*words, "--dry-run", "--output", tmp_path / "run.json"]).output
    rows = {" ".join(line.split()) for line in printed.splitlines()}
    assert {"search sa user", "rate 0.9 user", "cooling geometric default", "reheat_after 0 default"} <= rows
    assert "construction greedy-edge preset tours" in rows
    assert list(tmp_path.iterdir()) == []


def test_a_role_that_is_not_used_is_neither_accepted_nor_reported():
    with heurx.interpreted():
        plan = heurx.compose("tsp", "ga", "uniform:20").dry_run()
        assert not {"neighbourhood", "penalty"} & plan["stages"][0].keys()
        for unused in ({"neighbourhood": "swap"}, {"penalty": "adaptive"}):
            with pytest.raises(InputError, match=f"uses no {next(iter(unused))}"):
                heurx.compose("tsp", "ga", "uniform:20", **unused).run(max_evaluations=9)


def test_auto_passes_over_a_search_that_is_refused_while_it_is_built():
    instance = AssignmentInstance()
    instance.recommendations = lambda budget: ["tabu", "ils"]
    with heurx.interpreted():
        assert heurx.compose(instance).run(max_evaluations=50).composition["search"] == "ils"
        assert heurx.compose(instance).plan()[0].name == "ils"


def hot(instance, budget):
    yield Preset("hot", {"search.initial_temperature": 1e6}, "sa")


@hookimpl
def heurx_presets():
    return [Entry("hot", f"{__name__}:hot", "Hot."), Entry("default", "absent_module:presets", "Broken.")]


def test_a_plugin_adds_a_preset_and_a_broken_one_stops_nothing():
    own = metadata.EntryPoint("hot", __name__, "heurx")
    registry, instance = Registry([*metadata.entry_points(group="heurx"), own]), AssignmentInstance()
    (search,) = members(heurx.compose(instance, "sa", preset="hot", registry=registry).dry_run(), "search")
    assert search["sources"]["initial_temperature"] == "preset hot"
    assert search["options"]["initial_temperature"] == 1e6
    with pytest.warns(UserWarning, match="absent_module"):
        assert heurx.compose(instance, "sa", registry=registry).plan()[0].name == "sa"
    with pytest.raises(InputError, match="did you mean 'textbook'"):
        heurx.compose(instance, preset="text-book")


def test_core_names_no_search_of_a_plugin():
    names = {found.entry.name for found in installed().entries("heurx_searches")} - {"hill-climbing"}
    for path in Path(heurx.__file__).parent.rglob("*.py"):
        texts = {n.value for n in ast.walk(ast.parse(path.read_text())) if isinstance(n, ast.Constant)}
        # These only say what to install for a missing name, and how to try a new plugin.
        assert path.name in ("bundled.py", "plugin_files.py") or not names & texts, path
