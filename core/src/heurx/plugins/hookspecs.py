"""The hooks that core defines. Each is called once, at start-up, and never inside a search."""

# mypy: disable-error-code="empty-body"

from types import ModuleType

from heurx.plugins.entries import Entry, Role, hookspec


@hookspec
def heurx_problems() -> list[Entry]:
    """Problems: classes that follow `heurx.Problem`."""


@hookspec
def heurx_searches() -> list[Entry]:
    """Searches: components that build a `heurx.Search`."""


@hookspec
def heurx_neighbourhoods() -> list[Entry]:
    """Neighbourhoods: components that build a `heurx.Neighbourhood`."""


@hookspec
def heurx_constructions() -> list[Entry]:
    """Construction heuristics: components that build a `heurx.Construction`."""


@hookspec
def heurx_acceptance_criteria() -> list[Entry]:
    """Acceptance criteria: components that build a `heurx.Acceptance`."""


@hookspec
def heurx_cooling_schedules() -> list[Entry]:
    """Cooling schedules: components that build a `heurx.Cooling`."""


@hookspec
def heurx_tabu_memories() -> list[Entry]:
    """Tabu memories: components that build a `heurx.TabuMemory`."""


@hookspec
def heurx_crossovers() -> list[Entry]:
    """Crossovers: components that build a `heurx.Crossover`."""


@hookspec
def heurx_penalties() -> list[Entry]:
    """Ways to weigh a `heurx.Constrained` solution's violations.

    The part has `watch(neighbourhood)`, which returns the neighbourhood that searches are to use.
    """


@hookspec
def heurx_presets() -> list[Entry]:
    """Defaults: functions `(instance, budget)` that yield `heurx.Preset`s, the weakest first.

    An entry's name is the choice of `--preset` that it belongs to: `default`, `textbook` or a new one.
    """


@hookspec
def heurx_plots() -> list[Entry]:
    """Pictures of a run: functions `(axes, result, instance)` that draw on matplotlib axes."""


@hookspec
def heurx_commands() -> list[Entry]:
    """Subcommands of `heurx`: click commands or groups."""


@hookspec
def heurx_roles() -> list[Role]:
    """Further roles that this plugin's components ask to have filled."""


@hookspec
def heurx_hookspecs() -> list[ModuleType]:
    """Modules with further hook specifications, whose hooks each return a list of entries."""
