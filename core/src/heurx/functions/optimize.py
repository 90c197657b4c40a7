"""`minimize` and `maximize`: a search in one call."""

import inspect
from collections.abc import Mapping
from typing import Any

from heurx.composition.composition import Composition, compose
from heurx.encodings.base import Encoding
from heurx.engine.result import Result
from heurx.functions.calls import Function
from heurx.functions.instance import CostFunction

_RUN_ARGUMENTS = frozenset(inspect.signature(Composition.run).parameters)


def minimize(
    cost: Function,
    encoding: Encoding,
    search: Any = "auto",
    *,
    violation: Function | None = None,
    deltas: Mapping[str, Function] | None = None,
    as_list: bool = False,
    **settings: Any,
) -> Result:
    """Search for the solution of least cost. The functions are those of `CostFunction`.

    `settings` are the arguments of `compose`, such as `neighbourhood` and `options`, and those of
    `Composition.run`, such as `time_limit`, `max_evaluations`, `seed` and `start`.
    """
    problem = CostFunction(cost, encoding, violation=violation, deltas=deltas, as_list=as_list)
    return _solve(problem, search, settings)


def maximize(
    objective: Function,
    encoding: Encoding,
    search: Any = "auto",
    *,
    violation: Function | None = None,
    deltas: Mapping[str, Function] | None = None,
    as_list: bool = False,
    **settings: Any,
) -> Result:
    """As `minimize`, for the greatest objective. A delta is the change in that objective."""
    problem = CostFunction(
        objective, encoding, maximize=True, violation=violation, deltas=deltas, as_list=as_list
    )
    return _solve(problem, search, settings)


def _solve(problem: CostFunction, search: Any, settings: dict[str, Any]) -> Result:
    for_the_run = {name: settings.pop(name) for name in _RUN_ARGUMENTS & settings.keys()}
    return compose(problem, search, **settings).run(**for_the_run)
