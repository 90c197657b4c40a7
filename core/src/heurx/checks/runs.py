"""Checks of a subject inside whole runs of its search."""

import math
import warnings
from collections.abc import Iterator
from typing import Any

from heurx.checks.fixture import Fixture, Inapplicable, broken, shown, trials
from heurx.checks.subjects import Subject
from heurx.checks.walks import any_move
from heurx.compiler import interpreted, python_parts
from heurx.compiler.routines import Routine
from heurx.engine.result import Result
from heurx.engine.runner import RunSettings
from heurx.errors import CompileError, ContractError
from heurx.protocols.budget import Budget
from heurx.protocols.problem import Instance

_SHORT = Budget(max_evaluations=300, max_iterations=300)
_TIMED = Budget(time_limit=0.2)


def repetition(subject: Subject, seed: int) -> None:
    with interpreted():
        first, second = _run(subject, _SHORT, seed), _run(subject, _SHORT, seed)
        if _outcome(first) != _outcome(second):
            problem = f"ended at {shown(first.objective)} and then at {shown(second.objective)} with one seed"
            fix = "draw only from the run's `rng`, and keep state in parts that `build` makes anew"
            raise _blamed(subject, seed, problem, fix)
        _require_honest(subject, seed, first)


def compilation(subject: Subject, seed: int) -> str:
    """Returns the speed."""
    if Routine.interpreting:
        raise Inapplicable("compiling is turned off")
    if plain := sorted(
        {type(part).__name__ for part in python_parts(Fixture(subject, seed).scene.part("search"))}
    ):
        speed = _speed(subject, seed)
        return f"{speed}, NOT COMPILED, as {' and '.join(plain)} is not marked @heurx.compiled"
    fix = "avoid what numba treats differently, such as integers that pass 64 bits"
    try:
        compiled = _run(subject, _SHORT, seed)
    except ContractError as error:
        raise next(_differences(subject, seed, fix), error) from None
    with interpreted():
        uncompiled = _run(subject, _SHORT, seed)
    tolerance = 100 * subject.composition.instance.precision
    if not math.isclose(compiled.objective, uncompiled.objective, rel_tol=tolerance):
        problem = f"led to {shown(compiled.objective)} compiled, but {shown(uncompiled.objective)} uncompiled"
        raise next(_differences(subject, seed, fix), None) or _blamed(subject, seed, problem, fix)
    return _speed(subject, seed)


def _speed(subject: Subject, seed: int) -> str:
    result = _run(subject, _TIMED, seed)
    _require_honest(subject, seed, result)
    return f"{result.evaluations / max(result.seconds.search, 1e-9):,.0f} moves a second"


def _run(subject: Subject, budget: Budget, seed: int) -> Result:
    settings = RunSettings(budget=budget, seed=seed, workers=1, start=None, check=False)
    # What a run would warn of, the checks report.
    with warnings.catch_warnings(action="ignore"):
        return subject.composition.perform([subject.stage], settings, None)


def _outcome(result: Result) -> tuple[Any, ...]:
    return result.objective, result.solution, result.evaluations, result.trace["current"]


def _require_honest(subject: Subject, seed: int, result: Result) -> None:
    """The best cost that the run tracked must be that of the solution which it returns."""
    instance = subject.composition.instance
    tracked, chooses = result.trace["best"][-1], type(instance).choose is not Instance.choose
    if not result.feasible or chooses or tracked is None:
        return
    if not math.isclose(tracked, result.objective, rel_tol=1000 * instance.precision, abs_tol=1e-6):
        problem = f"led to a best cost of {shown(tracked)} for an objective of {shown(result.objective)}"
        fix = (
            "change the solution only through `run`; to find a rare wrong delta, run `heurx compose --check`"
        )
        raise _blamed(subject, seed, problem, fix)


def _blamed(subject: Subject, seed: int, problem: str, fix: str) -> ContractError:
    if subject.role == "search":
        return broken(Fixture(subject, seed).part, "search", problem, fix)
    return ContractError(f"{subject.stage.name} with the {subject} {problem}", fix)


def _differences(subject: Subject, seed: int, fix: str) -> Iterator[ContractError]:
    """Calls of single methods that give one answer compiled and another uncompiled."""
    fixture = Fixture(subject, seed)
    for _ in trials(50):
        with interpreted():
            fixture.start()
        calls: list[tuple[Any, str, tuple[Any, ...]]] = [(fixture.solution, "evaluate", ())]
        if subject.role == "neighbourhood":
            with interpreted():
                calls.append((fixture.part, "delta", (any_move(fixture),)))
        for part, method, arguments in calls:
            with interpreted():
                plain = getattr(part, method)(*arguments)
            try:
                fast = getattr(part, method)(*arguments)
            except CompileError:
                continue
            if not fixture.agree(plain, fast):
                problem = f"gave {shown(fast)} compiled, but {shown(plain)} uncompiled"
                yield broken(part, method, problem, fix, solution=fixture.row(), arguments=arguments)
