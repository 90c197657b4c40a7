"""Registers iterated local search, its perturbation role and its acceptance criteria."""

from heurx.plugins import Entry, Role, hookimpl


@hookimpl
def heurx_roles() -> list[Role]:
    return [Role("perturbation", "heurx_neighbourhoods", "The moves that kick a local optimum, or a mix.")]


@hookimpl
def heurx_searches() -> list[Entry]:
    return [
        Entry("ils", "heurx_ils.search:IteratedLocalSearch", "Iterated local search: kick, then descend.")
    ]


@hookimpl
def heurx_acceptance_criteria() -> list[Entry]:
    return [
        Entry("slack", "heurx_ils.acceptance:Slack", "Accepts a worsening of up to twice the temperature."),
        Entry("not-worse", "heurx_ils.acceptance:NotWorse", "Accepts only improvements and ties."),
        Entry("random-walk", "heurx_ils.acceptance:RandomWalk", "Accepts everything."),
    ]


@hookimpl
def heurx_presets() -> list[Entry]:
    return [
        Entry("default", "heurx_ils.presets:default", "What suits iterated local search."),
        Entry("textbook", "heurx_ils.presets:textbook", "The textbook form of iterated local search."),
    ]
