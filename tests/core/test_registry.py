import sys
from importlib import metadata

import pytest

import heurx
from heurx import PluginError
from heurx.plugins import Registry

SEARCH = """
from heurx.plugins import Entry, hookimpl
@hookimpl
def {hook}():
    return [Entry("{name}", "{target}", "A search.")]
"""


@pytest.fixture
def registry_with(tmp_path, monkeypatch):
    """Installs one distribution, by its metadata, beside the bundled ones that are named."""
    monkeypatch.syspath_prepend(tmp_path)

    def install(source, requires="heurx", beside=("core", "encodings", "tsp", "tabu")):
        about = tmp_path / "heurx_odd-1.0.dist-info"
        about.mkdir()
        (about / "METADATA").write_text(f"Name: heurx-odd\nVersion: 1.0\nRequires-Dist: {requires}\n")
        (about / "entry_points.txt").write_text("[heurx]\nodd = odd_plugin\n")
        (tmp_path / "odd_plugin.py").write_text(source)
        return Registry(p for p in metadata.entry_points(group="heurx") if p.name in (*beside, "odd"))

    yield install
    sys.modules.pop("odd_plugin", None)


def search(name="odd", hook="heurx_searches", target="heurx:HillClimbing"):
    return SEARCH.format(name=name, hook=hook, target=target)


def compose(registry, name):
    return heurx.compose("tsp", name, "uniform:10", registry=registry)


def test_a_third_partys_search_composes_and_is_described(registry_with):
    registry = registry_with(search())
    assert compose(registry, "odd").plan()[0].name == "odd"
    (about,) = heurx.describe("odd", registry)
    assert (about["distribution"], about["options"][0]["name"]) == ("heurx-odd", "strategy")


@pytest.mark.parametrize(
    ("source", "requires", "reason"),
    [
        ("import not_there", "heurx", "No module named 'not_there'"),
        ("raise SystemExit(3)", "heurx", "SystemExit"),
        ("def (", "heurx", "SyntaxError"),
        (search(hook="heurx_serches"), "heurx", "did you mean 'heurx_searches'"),
        (search().replace("[Entry", "[1 or Entry"), "heurx", "must return a list"),
        (search().replace("@hookimpl", ""), "heurx", "not marked @hookimpl"),
        (search(), "heurx>=9", "it needs heurx>=9"),
    ],
)
def test_a_broken_plugin_is_listed_and_harms_no_other(registry_with, source, requires, reason):
    registry = registry_with(source, requires)
    (failure,) = heurx.inventory(registry)["failed"]
    assert failure["distribution"] == "heurx-odd" and reason in failure["error"]
    assert compose(registry, "tabu").plan()[0].name == "tabu"
    with pytest.raises(PluginError, match="heurx-odd, which failed to load") as caught:
        compose(registry, "odd")
    assert reason in str(caught.value)


def test_a_component_is_imported_only_when_it_is_used(registry_with):
    registry = registry_with(search(target="not_there:Search"))
    assert not heurx.inventory(registry)["failed"]
    with pytest.raises(PluginError, match="from heurx-odd failed to import"):
        compose(registry, "odd")


def test_a_name_registered_twice_names_both_distributions(registry_with):
    registry = registry_with(search("tabu"))
    with pytest.raises(PluginError, match="both heurx-odd and heurx-tabu"):
        compose(registry, "tabu")
    assert len(heurx.inventory(registry)["clashes"]) == 1


def test_a_bundled_search_that_is_not_installed_names_its_distribution(registry_with):
    with pytest.raises(PluginError, match=r"(?s)heurx-sa, which is not installed.*\./core \./plugins/sa"):
        compose(registry_with(""), "sa")


PLUGGY_FORMS = """
from heurx.plugins import Entry, hookimpl
@hookimpl
def heurx_problems():
    return None
@hookimpl(specname="heurx_searches")
def heurx_first():
    return [Entry("first", "heurx:HillClimbing", "A search.")]
@hookimpl(specname="heurx_searches")
def second():
    return [Entry("second", "heurx:HillClimbing", "A search.")]
@hookimpl(wrapper=True, specname="heurx_searches")
def wrap():
    offered = yield
    kept = [[entry for entry in entries if entry.name != "tabu"] for entries in offered]
    return [[Entry("wrapped", "heurx:HillClimbing", "A search.")], *kept]
"""


def test_hooks_take_the_forms_that_pluggy_documents(registry_with):
    registry = registry_with(PLUGGY_FORMS)
    assert [plugin.error for plugin in registry.plugins if plugin.error] == []
    owners = {found.entry.name: found.plugin.distribution for found in registry.entries("heurx_searches")}
    assert owners == {"hill-climbing": "heurx"} | dict.fromkeys(("first", "second", "wrapped"), "heurx-odd")


def test_a_wrapper_that_fails_harms_no_other_plugin(registry_with):
    registry = registry_with(PLUGGY_FORMS.replace("    kept =", "    1 / 0\n    kept ="))
    assert [plugin.distribution for plugin in registry.plugins if plugin.error] == ["heurx-odd"]
    assert registry.has("heurx_searches", "tabu")
