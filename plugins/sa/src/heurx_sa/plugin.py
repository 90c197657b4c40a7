"""What this distribution registers."""

from heurx.plugins import Entry, hookimpl


@hookimpl
def heurx_searches() -> list[Entry]:
    return [Entry("sa", "heurx_sa:Annealing", "Simulated annealing.")]


@hookimpl
def heurx_acceptance_criteria() -> list[Entry]:
    return [
        Entry("metropolis", "heurx_sa:Metropolis", "Accepts with probability exp(-delta / T)."),
        Entry("threshold", "heurx_sa:Threshold", "Accepts a delta of at most T."),
        Entry("late-acceptance", "heurx_sa:LateAcceptance", "Compares with the cost of some steps ago."),
        Entry("great-deluge", "heurx_sa:GreatDeluge", "Accepts costs below a falling level."),
    ]


@hookimpl
def heurx_cooling_schedules() -> list[Entry]:
    return [
        Entry("geometric", "heurx_sa:Geometric", "Multiplies T by a rate."),
        Entry("linear", "heurx_sa:Linear", "Subtracts a step from T."),
        Entry("logarithmic", "heurx_sa:Logarithmic", "Divides T0 by a logarithm of the step."),
        Entry("lundy-mees", "heurx_sa:LundyMees", "Takes T to T / (1 + beta T)."),
    ]


@hookimpl
def heurx_presets() -> list[Entry]:
    return [
        Entry("default", "heurx_sa.presets:default", "What suits annealing."),
        Entry("textbook", "heurx_sa.presets:textbook", "The textbook form of annealing."),
    ]
