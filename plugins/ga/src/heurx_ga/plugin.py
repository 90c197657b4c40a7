"""What this distribution registers."""

from types import ModuleType

from heurx.plugins import Entry, Role, hookimpl
from heurx_ga import hookspecs


@hookimpl
def heurx_hookspecs() -> list[ModuleType]:
    return [hookspecs]


@hookimpl
def heurx_roles() -> list[Role]:
    return [
        Role("selection", "heurx_selections", "How parents are chosen."),
        Role("replacement", "heurx_replacements", "How children enter the population."),
        Role("local-search", "heurx_neighbourhoods", "The moves that improve a population's members."),
    ]


@hookimpl
def heurx_searches() -> list[Entry]:
    return [Entry("ga", "heurx_ga:GeneticAlgorithm", "A genetic algorithm, with optional local search.")]


@hookimpl
def heurx_crossovers() -> list[Entry]:
    return [
        Entry("one-point", "heurx_ga:OnePoint", "The head of one parent and the tail of the other."),
        Entry("two-point", "heurx_ga:TwoPoint", "One parent, with a stretch of the other."),
        Entry("uniform", "heurx_ga:Uniform", "Each gene from either parent."),
        Entry("order", "heurx_ga:Order", "A stretch of one parent, then the other's order.", "permutation"),
        Entry(
            "partially-mapped",
            "heurx_ga:PartiallyMapped",
            "A stretch of one parent, swapped into the other.",
            "permutation",
        ),
        Entry("order", "heurx_ga:Order", "A stretch of one parent, then the other's order.", "lists"),
        Entry("blend", "heurx_ga:Blend", "Each gene between the parents', or a little beyond.", "reals"),
        Entry("members", "heurx_ga:Members", "Each member as its own encoding is crossed.", "space"),
    ]


@hookimpl
def heurx_selections() -> list[Entry]:
    return [
        Entry("tournament", "heurx_ga:Tournament", "The best of a few members drawn at random."),
        Entry("rank", "heurx_ga:Rank", "A chance that falls evenly from the best member to the worst."),
        Entry("roulette", "heurx_ga:Roulette", "A chance that grows with the lead over the worst member."),
    ]


@hookimpl
def heurx_replacements() -> list[Entry]:
    return [
        Entry("generational", "heurx_ga:Generational", "Children replace all but an elite."),
        Entry("steady-state", "heurx_ga:SteadyState", "Each new, better child replaces the worst member."),
        Entry("diverse", "heurx_ga:Diverse", "A child competes with its own parent, which keeps variety."),
    ]


@hookimpl
def heurx_presets() -> list[Entry]:
    return [
        Entry("default", "heurx_ga.presets:default", "What suits the genetic algorithm."),
        Entry("textbook", "heurx_ga.presets:textbook", "The textbook form of the genetic algorithm."),
    ]
