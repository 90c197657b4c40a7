"""A subject's part on a working solution, outside any search, where checks can call it method by method."""

import math
from collections.abc import Iterator
from time import process_time
from typing import Any

import numpy as np

from heurx.checks.subjects import BUDGET, Subject
from heurx.compiler import Array
from heurx.engine.delta_checks import NEVER
from heurx.engine.scene import Scene
from heurx.engine.team import Team, Teammate
from heurx.engine.worker import Worker
from heurx.errors import ContractError
from heurx.functions.shortcuts import Shortcut
from heurx.protocols.wrapper import Wrapper

_SECONDS_PER_CHECK = 1.0
_MOST_VALUES_SHOWN = 40

BOUNDED = ("reals", "ordered-integers", "space")
"""Encodings with bounds for each value, whose rows do not stay valid when shuffled."""


class Inapplicable(Exception):  # noqa: N818 - no error
    """A check has nothing to say about this subject, for the reason given."""


class Fixture:
    def __init__(self, subject: Subject, seed: int) -> None:
        self.subject, self.seed, self.instance = subject, seed, subject.composition.instance
        worker = Worker(self.instance, seed, 0, lambda _: None)
        self.run, self.rng, self.solution = worker.run, worker.run.rng, worker.run.solution
        self.scene = Scene(self.instance, subject.stage, self.run, BUDGET, Teammate(Team(1), 0, 1))
        self.part: Any = self.solution if subject.role == "problem" else self.scene.part(subject.role)
        self.construction = self.scene.part("construction")
        worker.begin_stage(BUDGET, 1, 0)
        self.run.next_check = NEVER
        self.scene.begin()

    def twin(self) -> "Fixture":
        """Another, built in the same way, which shares no run state with this one."""
        return Fixture(self.subject, self.seed)

    def constructed(self) -> Array:
        row = self.instance.encoding.row()
        self.construction.construct(row, self.rng)
        self.require_valid(row, self.construction, "construct")
        return row

    def start(self, row: Array | None = None) -> None:
        self.run.evaluate(self.constructed() if row is None else row.copy())

    def row(self) -> Array:
        row = self.instance.encoding.row()
        self.solution.store(row)
        return row

    def agree(self, first: float, second: float, scale: float = 0.0) -> bool:
        """Whether two costs differ by no more than rounding, in figures as large as `scale`."""
        largest = max(1.0, abs(first), abs(second), abs(scale))
        return bool(first == second or abs(first - second) <= self.instance.precision * largest < math.inf)

    def require_valid(self, row: Array, part: object, method: str, **case: Any) -> None:
        if fault := self.instance.encoding.fault(row):
            fix = f"write all of a valid {self.instance.encoding.name} row"
            raise broken(part, method, f"made an invalid solution: {fault}", fix, **case, result=row)


def trials(most: int) -> Iterator[int]:
    """Fewer on a large instance, where each is slow."""
    deadline = process_time() + _SECONDS_PER_CHECK
    for trial in range(most):
        yield trial
        if process_time() > deadline:
            return


def broken(part: object, method: str, problem: str, fix: str, **case: Any) -> ContractError:
    """The error for a broken promise, with the case that shows it."""
    lines = "".join(f"\n  {name}: {shown(value)}" for name, value in case.items())
    return ContractError(f"{_culprit(part, method)} {problem}{lines}", fix)


def _culprit(part: object, method: str) -> str:
    """The user's own code: a delta function, or a method of what core's wrappers pass calls on to."""
    if isinstance(part, Shortcut) and method == "delta":
        return part.function.name
    if isinstance(part, Wrapper) and type(part).__module__.startswith("heurx."):
        return _culprit(part.inner, method)
    return f"{type(part).__name__}.{method}"


def shown(value: Any) -> str:
    if isinstance(value, np.ndarray):
        more = f" and {len(value) - _MOST_VALUES_SHOWN} more" if len(value) > _MOST_VALUES_SHOWN else ""
        return f"{value[:_MOST_VALUES_SHOWN].tolist()}{more}"
    if isinstance(value, tuple):
        return f"({', '.join(map(shown, value))}{',' * (len(value) == 1)})"
    return f"{value:.12g}" if isinstance(value, float | np.floating) else str(value)
