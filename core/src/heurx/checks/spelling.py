"""Names that were meant for heurx, but are misspelt."""

from difflib import get_close_matches

from heurx.checks.fixture import Fixture, broken
from heurx.checks.subjects import BUDGET
from heurx.errors import suggest
from heurx.options import options_of
from heurx.protocols.problem import Instance
from heurx.protocols.solution import Solution


def names(fixture: Fixture) -> None:
    """A misspelt attribute or option would be ignored without a word."""
    for own, base in ((fixture.instance, Instance), (fixture.solution, Solution)):
        known = {name for name in dir(base) if not name.startswith("_")}
        unset = [name for name in known if name not in vars(own) and _is_inherited(own, base, name)]
        for name in sorted(set(dir(own)) - known):
            for meant in get_close_matches(name, unset, n=1, cutoff=0.86):
                if not (name.startswith(("_", meant)) or meant.startswith(name)):
                    raise broken(
                        own, name, "means nothing to heurx", f"call it {meant!r}, or something unlike it"
                    )
    registry, fits = fixture.subject.composition.registry, fixture.subject.composition.loaded.fits
    hooks = {role.hook for role in registry.roles.values()}
    entries = [found for hook in hooks for found in registry.entries(hook, fits)]
    for search in registry.entries("heurx_searches", fits):
        for key in fixture.instance.defaults(search.entry.name, BUDGET):
            owner, _, option = key.partition(".")
            offered = [options_of(found.load()) for found in entries if option and found.entry.name == owner]
            if offered and not any(option.replace("-", "_") in options for options in offered):
                problem = f"sets {key!r}, but {owner} has no such option"
                raise broken(fixture.instance, "defaults", problem, suggest(option, offered[0]))


def _is_inherited(own: object, base: type, name: str) -> bool:
    return getattr(type(own), name, None) is getattr(base, name)
