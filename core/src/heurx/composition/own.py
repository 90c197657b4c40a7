"""Problems that no plugin registers: an instance itself, or something in a local file."""

import inspect
import re
from abc import ABCMeta
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from types import ModuleType
from typing import Any

import attrs

from heurx.composition.own_files import files_loaded_by, imported, noting_imports
from heurx.errors import InputError, suggest
from heurx.protocols.problem import Instance

_IN_A_FILE = re.compile(r"(.+\.py)(?::(.*))?")


@attrs.frozen
class _OneInstance:
    instance: Instance

    def load(self, source: Any) -> Instance:
        if source is not None:
            raise InputError(f"{self.instance.name} is an instance already", "leave the instance out")
        return self.instance


@attrs.frozen
class _Loader:
    function: Callable[[Any], Instance]

    def load(self, source: Any) -> Instance:
        try:
            instance = self.function(source)
        except (TypeError, AttributeError) as error:
            if source is not None:
                raise
            # Most likely it is a cost function, or a loader with no instance of its own.
            problem = f"{self.function.__name__}(None) raised {type(error).__name__}: {error}"
            raise InputError(problem, f"give an instance, or {_KINDS}") from error
        if not isinstance(instance, Instance):
            raise InputError(f"{self.function.__name__} returned {instance!r:.60}, not an instance", _KINDS)
        return instance


_KINDS = "name a heurx.CostFunction(cost, encoding), a function that loads one, or a problem class"


def own_problem(choice: Any) -> tuple[str, Any] | None:
    """The name and the problem for `FILE.py:NAME` or for an instance; None for any other choice."""
    if isinstance(choice, Instance):
        return type(choice).__name__, _OneInstance(choice)
    if not (isinstance(choice, str) and (match := _IN_A_FILE.fullmatch(choice))):
        return None
    return f"{Path(match[1]).name}:{match[2]}", _as_problem(local_object(choice), choice)


def local_object(choice: str) -> Any:
    """What `FILE.py:NAME` names, after running the file afresh."""
    if not (match := _IN_A_FILE.fullmatch(choice)):
        raise InputError(f"{choice!r} names no Python file", "write FILE.py:NAME")
    module = imported(Path(match[1]))
    if not hasattr(module, match[2] or ""):
        names = [name for name, value in vars(module).items() if _is_own(value, module)]
        wrong = f"defines no {match[2]!r}" if match[2] else "needs a name, as in FILE.py:NAME"
        raise InputError(f"{match[1]} {wrong}", suggest(match[2] or "", names) if names else _KINDS)
    return getattr(module, match[2])


def code_files(choice: object) -> list[Path]:
    """For `FILE.py:NAME`, that file and the user's own modules that it imports; for other choices, none."""
    match = _IN_A_FILE.fullmatch(choice) if isinstance(choice, str) else None
    return files_loaded_by(Path(match[1])) if match else []


def loading(choice: object) -> AbstractContextManager[None]:
    """While a problem loads an instance, what it imports counts as its file's own."""
    match = _IN_A_FILE.fullmatch(choice) if isinstance(choice, str) else None
    return noting_imports(Path(match[1])) if match else nullcontext()


def _as_problem(found: Any, label: str) -> Any:
    if isinstance(found, Instance):
        return _OneInstance(found)
    if hasattr(found, "load"):
        return found() if isinstance(found, type) else found
    if inspect.isfunction(found) or (isinstance(found, type) and issubclass(found, Instance)):
        return _Loader(found)
    raise InputError(f"{label} is a {type(found).__name__}, not a problem", _KINDS)


def _is_own(value: object, module: ModuleType) -> bool:
    loads = inspect.isfunction(value) or hasattr(value, "load") or isinstance(value, ABCMeta)
    defined_there = getattr(value, "__module__", None) == module.__name__
    return isinstance(value, Instance) or (loads and defined_there and not hasattr(value, "part_class"))
