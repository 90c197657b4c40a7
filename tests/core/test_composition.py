from typing import Literal

import attrs
import pytest

import heurx
from heurx import InputError, component, option
from heurx.options import configure
from heurx_sa import Annealing, Geometric
from support import AssignmentInstance

CITIES = "uniform:20"


@component
class Knobs:
    count: int = option(3, "A count.", minimum=1)
    share: float | None = option(None, "A share.", above=0, below=1)
    flag: bool = option(False, "A flag.")
    mode: Literal["any", "all"] = option("any", "A mode.")
    layers: tuple[int, ...] = option((), "Sizes.", minimum=1)


@pytest.mark.parametrize(
    ("name", "written", "value"),
    [
        ("count", "1e6", 10**6),
        ("count", "1_000", 1000),
        ("share", "0.25", 0.25),
        ("share", "auto", None),
        ("flag", "Yes", True),
        ("mode", " ALL", "all"),
        ("layers", "8, 4", (8, 4)),
        ("layers", 8, (8,)),
    ],
)
def test_options_are_read_as_their_declared_type(name, written, value):
    assert getattr(configure(Knobs(), {name: written}, "knobs"), name) == value


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("count", 0),
        ("count", 1.5),
        ("count", True),
        ("share", "nan"),
        ("flag", 2),
        ("mode", "x"),
        ("layers", "0"),
    ],
)
def test_a_bad_option_is_named_with_its_value_and_a_fix(name, value):
    with pytest.raises(InputError, match=f"(?s)option {name} cannot be {value!r}.*Fix: give"):
        Knobs(**{name: value})


def test_options_are_frozen():
    with pytest.raises(attrs.exceptions.FrozenInstanceError):
        Knobs().count = 4


def test_names_objects_and_settings_give_the_same_plan():
    named = heurx.compose("tsp", "sa", CITIES, options={"cooling.rate": "0.9", "sa.reheat-after": 3}).plan()[
        0
    ]
    given = heurx.compose("tsp", Annealing(reheat_after=3), CITIES, cooling=Geometric(rate=0.9)).plan()[0]
    assert named.roles["cooling"] == given.roles["cooling"]
    assert (given.name, named.roles["search"][0].component.reheat_after) == ("sa", 3)


def test_mixes_and_chains_are_normalised_and_settings_reach_only_their_owners():
    options = {"or-opt.longest": 2, "search.samples": 5}
    first, second = heurx.compose(
        "tsp", "sa:1,tabu:3", CITIES, neighbourhood="two-opt:7,or-opt:3", options=options
    ).plan()
    assert (first.share, second.share) == (0.25, 0.75)
    assert second.spelled("neighbourhood") == "two-opt:0.7,or-opt:0.3"
    assert second.roles["neighbourhood"][1].component.longest == 2
    assert second.roles["search"][0].component.samples == 5


def test_a_preset_never_defeats_a_users_other_way_of_saying_the_same():
    instance = AssignmentInstance()
    instance.defaults = lambda search, budget: {"search.initial_temperature": 5, "search.cooling_range": 7}
    search = (
        heurx.compose(instance, "sa", options={"search.initial_acceptance": 0.5}).plan()[0].roles["search"]
    )
    assert search[0].component == Annealing(initial_acceptance=0.5, cooling_range=7)


def test_auto_skips_what_is_not_installed_or_has_no_place_for_the_users_choices():
    instance = AssignmentInstance()
    instance.recommendations = lambda budget: ["absent:0.5,sa:0.5", "ils", "sa"]
    assert heurx.compose(instance).plan()[0].name == "ils"
    assert heurx.compose(instance, cooling="linear").plan()[0].name == "sa"
    instance.recommendations = lambda budget: ["absent"]
    assert heurx.compose(instance).plan()[0].name == "sa"


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"search": "tabou"}, "did you mean 'tabu'"),
        ({"search": "sa:0,tabu:1"}, "bad weight"),
        ({"neighborhood": "swap"}, "did you mean 'neighbourhood'"),
        ({"neighbourhood": "flip"}, "is for .* only"),
        ({"neighbourhood": 3}, "cannot be a neighbourhood"),
        ({"cooling": "linear,geometric"}, "cannot be a mix"),
        ({"tabu_memory": "solutions"}, "uses no tabu-memory"),
        ({"acceptance": "late-acceptance", "cooling": "linear"}, "uses no cooling"),
        ({"options": {"cooling.rat": 0.5}}, "did you mean 'rate'"),
        ({"options": {"cooling.rate": 1.5}}, "cooling.rate cannot be 1.5"),
        ({"options": {"coolin.rate": 0.5}}, "did you mean 'cooling'"),
        ({"options": {"rate": 0.5}}, "names no role"),
    ],
)
def test_what_cannot_work_is_refused_when_composed(choices, message):
    with pytest.raises(InputError, match=message):
        heurx.compose(**{"problem": "tsp", "search": "sa", "instance": CITIES} | choices)


def test_a_missing_ability_is_refused_before_any_search():
    with pytest.raises(InputError, match="tabu needs a neighbourhood that has added and dropped"):
        heurx.compose(AssignmentInstance(), "sa,tabu").validate()
