"""Finds the problem and loads its instance and starting solution."""

import json
import os
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import attrs

from heurx.compiler import Array, overhead
from heurx.composition.catalogue import named
from heurx.composition.own import loading, own_problem
from heurx.engine.result import Result
from heurx.errors import ContractError, InputError
from heurx.files import read_text
from heurx.options import configure
from heurx.plugins import Registry
from heurx.protocols.encoding import Encoding
from heurx.protocols.problem import Instance, Reference


@attrs.define(slots=False)
class Loaded:
    """An instance, and where it came from. `source` is None for the built-in one and "memory" for data."""

    name: str
    problem: Any
    instance: Instance
    source: str | None
    path: str | None
    seconds: float

    @property
    def fits(self) -> tuple[str, ...]:
        """The names that components may be registered for, the most particular first."""
        kind = self.instance.kind if isinstance(self.instance.kind, str) else self.name
        return (*dict.fromkeys((self.name, kind)), self.instance.encoding.name)

    @cached_property
    def checksum(self) -> str:
        return self.instance.checksum()


def problem_named(registry: Registry, problem: Any) -> tuple[str, Any]:
    choice = problem.strip().lower() if isinstance(problem, str) else problem
    return own_problem(problem) or named(registry, "heurx_problems", choice, (), "problem")


def load(registry: Registry, problem: Any, source: Any, settings: dict[str, Mapping[str, Any]]) -> Loaded:
    """Load an instance. The problem's own options are taken out of `settings`."""
    with overhead():
        name, configured = problem_named(registry, problem)
    configured = configure(configured, {**settings.pop("problem", {}), **settings.pop(name, {})}, name)
    source = os.fspath(source) if isinstance(source, os.PathLike) else source
    began = overhead.clock()
    with loading(problem):
        instance = source if isinstance(source, Instance) else configured.load(source)
    seconds = overhead.clock() - began
    _require_complete(instance, name)
    if not isinstance(source, str):
        return Loaded(name, configured, instance, None if source is None else "memory", None, seconds)
    path = str(Path(source).resolve()) if os.path.isfile(source) else None  # noqa: PTH113 - never raises
    return Loaded(name, configured, instance, source, path, seconds)


def _require_complete(instance: object, name: str) -> None:
    if not isinstance(instance, Instance):
        raise ContractError(f"{name}'s load returned {instance!r:.60}", "return a heurx.Instance")
    kind = type(instance).__name__
    if not isinstance(getattr(instance, "encoding", None), Encoding):
        raise ContractError(f"{kind} has no encoding", "set self.encoding, as to heurx.Permutation(n)")
    if not isinstance(instance.reference, Reference | None):
        raise ContractError(f"{kind}.reference is {instance.reference!r}", "use heurx.Reference(value, kind)")


def starting_row(instance: Instance, start: Any) -> Array:
    """The values of a start: a result, a run file, one of the problem's solution files, or a solution."""
    try:
        if isinstance(start, str) and "," in start and not os.path.exists(start):  # noqa: PTH110 - never raises
            row = instance.parse([_as_written(word.strip()) for word in start.split(",")])
        elif isinstance(start, str | os.PathLike) and '"heurx-run"' not in read_text(Path(start))[:100]:
            row = instance.read_solution(Path(start))
        else:
            result = Result.load(start) if isinstance(start, str | os.PathLike) else start
            row = instance.parse(result.solution if isinstance(result, Result) else result)
        return instance.encoding.row_from(row)
    except InputError as error:
        raise InputError(f"the start does not suit {instance.name}: {error}") from None
    except (TypeError, OverflowError) as error:
        raise InputError(f"the start is no solution: {error}", "give a result or a solution") from error


def _as_written(word: str) -> object:
    """A value in `--start 3,1,2` or `--start Depot,Mill,Quay`."""
    try:
        return json.loads(word)
    except (ValueError, RecursionError):
        return word
