"""`minimize` and `maximize`: a search in one call."""

import inspect
from collections.abc import Mapping
from typing import Any

from heurx.composition.composition import Composition, compose
from heurx.engine.result import Result
from heurx.errors import InputError, suggest
from heurx.functions.calls import Function
from heurx.functions.instance import CostFunction
from heurx.plugins import installed
from heurx.protocols.encoding import Encoding

_RUN_ARGUMENTS = frozenset(inspect.signature(Composition.run).parameters) - {"self"}


def minimize(
    cost: Function,
    encoding: Encoding,
    search: Any = "auto",
    *,
    violation: Function | None = None,
    deltas: Mapping[str, Function] | None = None,
    args: tuple[Any, ...] = (),
    as_list: bool = False,
    **settings: Any,
) -> Result:
    """Search for the solution of least cost. The functions are those of `CostFunction`.

    `settings` are the arguments of `compose`, such as `neighbourhood` and `options`, and those of
    `Composition.run`, such as `time_limit`, `max_evaluations`, `seed` and `start`.
    """
    problem = CostFunction(cost, encoding, violation=violation, deltas=deltas, args=args, as_list=as_list)
    return _solve(problem, search, settings)


def maximize(
    objective: Function,
    encoding: Encoding,
    search: Any = "auto",
    *,
    violation: Function | None = None,
    deltas: Mapping[str, Function] | None = None,
    args: tuple[Any, ...] = (),
    as_list: bool = False,
    **settings: Any,
) -> Result:
    """As `minimize`, for the greatest objective. A delta is the change in that objective."""
    problem = CostFunction(
        objective, encoding, maximize=True, violation=violation, deltas=deltas, args=args, as_list=as_list
    )
    return _solve(problem, search, settings)


def _solve(problem: CostFunction, search: Any, settings: dict[str, Any]) -> Result:
    known = {
        *_RUN_ARGUMENTS,
        "options",
        "preset",
        "registry",
        *(role.replace("-", "_") for role in installed().roles),
    }
    for name in settings.keys() - known if "registry" not in settings else ():
        raise InputError(f"there is no argument {name!r}", suggest(name, known))
    for_the_run = {name: settings.pop(name) for name in _RUN_ARGUMENTS & settings.keys()}
    return compose(problem, search, **settings).run(**for_the_run)
