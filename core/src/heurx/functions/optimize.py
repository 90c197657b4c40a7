"""`minimize` and `maximize`: a search in one call."""

import inspect
import os
import secrets
from collections.abc import Mapping
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from typing import Any

from heurx.composition.composition import Composition, compose
from heurx.engine.checksums import checksum_of
from heurx.engine.result import Result
from heurx.errors import InputError, suggest
from heurx.functions.calls import Function
from heurx.functions.checkpoint import Checkpoint
from heurx.functions.instance import CostFunction
from heurx.functions.pools import executor_pool, process_pool
from heurx.options import component, option, values_of
from heurx.plugins import installed
from heurx.protocols.budget import Budget
from heurx.protocols.encoding import Encoding

_OF_THE_RUN = frozenset(inspect.signature(Composition.run).parameters) - {"self"}
_OF_THE_PROBLEM = frozenset(inspect.signature(CostFunction).parameters) - {"cost", "encoding", "maximize"}
_BATCH_FOR_AN_EXECUTOR = 8
# What other libraries call these arguments.
_KNOWN_AS = {
    "x0": "start",
    "bounds": "Reals(n, low, high), as the second argument",
    "callback": "stop, or observer",
    "constraints": "violation",
    "maxfev": "max_evaluations",
    "maxiter": "max_iterations",
    "method": "search",
    "n_jobs": "processes",
    "n_trials": "max_evaluations",
    "random_state": "seed",
    "timeout": "time_limit",
    "verbose": "progress",
}


@component
class _Counts:
    processes: int | None = option(None, "Processes that call the function.", minimum=1, maximum=1024)
    batch_size: int | None = option(None, "Calls that can be made at once.", minimum=1, maximum=100_000)


def minimize(
    cost: Function,
    encoding: Encoding,
    search: Any = "auto",
    *,
    violation: Function | Mapping[str, Function] | None = None,
    args: tuple[Any, ...] = (),
    vectorized: bool = False,
    noisy: bool = False,
    catch: type[Exception] | tuple[type[Exception], ...] = (),
    processes: int | None = None,
    executor: Executor | None = None,
    batch_size: int | None = None,
    checkpoint: str | os.PathLike[str] | None = None,
    **settings: Any,
) -> Result:
    """Search for the solution of least cost.

    `violation`, `args`, `vectorized`, `noisy`, `catch`, `deltas` and `as_list` are those of `CostFunction`.
    `processes`, or a concurrent.futures `executor`, makes calls at the same time, `batch_size` of them or a
    multiple. `checkpoint` is a file that records each call, so that the same command resumes.

    `settings` are the arguments of `compose`, such as `neighbourhood` and `options`, and those of
    `Composition.run`, such as `time_limit`, `max_evaluations`, `seed`, `start`, `progress` and `stop`.
    """
    settings |= {
        "violation": violation,
        "args": args,
        "vectorized": vectorized,
        "noisy": noisy,
        "catch": catch,
    }
    parallel = {"processes": processes, "executor": executor, "batch_size": batch_size}
    return solve(problem_of(cost, encoding, False, settings), search, settings, checkpoint, **parallel)


def maximize(objective: Function, encoding: Encoding, search: Any = "auto", **settings: Any) -> Result:
    """As `minimize`, with all its arguments, for the greatest objective. A delta is the change in that."""
    own = {name: settings.pop(name, None) for name in ("checkpoint", "processes", "executor", "batch_size")}
    return solve(problem_of(objective, encoding, True, settings), search, settings, **own)


def problem_of(cost: Function, encoding: Encoding, maximize: bool, settings: dict[str, Any]) -> CostFunction:
    """Takes the problem's arguments out of `settings`, and refuses any that nothing takes."""
    roles = {role.replace("-", "_") for role in (settings.get("registry") or installed()).roles}
    known = {*_OF_THE_RUN, *_OF_THE_PROBLEM, *inspect.signature(minimize).parameters, *roles}
    known = (known | {"options", "preset", "registry"}) - {"cost", "encoding", "settings"}
    for name in settings.keys() - known:
        fix = f"write {_KNOWN_AS[name]}" if name in _KNOWN_AS else suggest(name, known)
        raise InputError(f"there is no argument {name!r}", fix)
    own = {name: settings.pop(name) for name in _OF_THE_PROBLEM & settings.keys()}
    return CostFunction(cost, encoding, maximize=maximize, **own)


def solve(
    problem: CostFunction,
    search: Any,
    settings: dict[str, Any],
    checkpoint: Any = None,
    processes: Any = None,
    executor: Any = None,
    batch_size: Any = None,
) -> Result:
    counts = _Counts(processes=processes, batch_size=batch_size)
    if processes and executor is not None:
        raise InputError("processes and executor both say where to make calls", "give one of them")
    if problem.deltas and (processes or executor is not None or checkpoint is not None):
        raise InputError("deltas are neither made in parallel nor recorded", "leave the deltas out")
    at_once = counts.processes or (executor and getattr(executor, "_max_workers", _BATCH_FOR_AN_EXECUTOR))
    problem.batch_size = counts.batch_size or at_once or problem.batch_size
    for_the_run = {name: settings.pop(name) for name in _OF_THE_RUN & settings.keys()}
    facilities = problem.facilities
    with ExitStack() as stack:
        if counts.processes:
            facilities.pool = stack.enter_context(process_pool(problem.job(), counts.processes))
        elif executor is not None:
            facilities.pool = executor_pool(problem.job(), executor, problem.batch_size)
        composition = compose(problem, search, **settings)
        if checkpoint is not None:
            facilities.checkpoint = stack.enter_context(closing(Checkpoint(checkpoint)))
            if for_the_run.get("seed") is None:
                for_the_run["seed"] = facilities.checkpoint.settings.get("seed", secrets.randbits(32))
            _claim(facilities.checkpoint, composition, problem, for_the_run)
        return composition.run(**for_the_run)


def _claim(
    checkpoint: Checkpoint, composition: Composition, problem: CostFunction, run: dict[str, Any]
) -> None:
    budget = Budget(**{name: run.get(name) for name in values_of(Budget())}).or_default()
    start = run.get("start")
    settings = {
        "space": repr(problem.encoding),
        "seed": int(run["seed"]) if hasattr(run["seed"], "__index__") else run["seed"],
        "budget": {name: limit for name, limit in values_of(budget).items() if limit is not None},
        "sense": "maximize" if problem.maximize else "minimize",
        "violation": list(problem.rules),
        "noisy": problem.noisy,
        "args": _digest(problem.args),
        "start": start is not None and composition.starting_row(start).tolist(),
        "workers": run.get("workers", 1),
        "batch_size": max(2, problem.batch_size),
        # As it was asked for, since what `auto` stands for may change with a release.
        "search": composition.search if isinstance(composition.search, str) else _digest(composition.search),
        "options": composition.settings,
    }
    checkpoint.claim(settings, _digest([_code_of(function) for function in problem.job().functions]))


def _digest(data: Any) -> str:
    """Without the mark that says what could not be looked into, which differs each time."""
    return checksum_of(data).partition("+")[0][:16]


def _code_of(function: Any) -> Any:
    """Without its globals, which may well count calls or name a log."""
    function = getattr(function, "func", function)
    return getattr(getattr(function, "py_func", function), "__code__", type(function).__name__)
