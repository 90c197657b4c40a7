"""Problems that no plugin registers: an instance itself, or something in a local file."""

import hashlib
import inspect
import re
import sys
import traceback
from abc import ABCMeta
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import attrs

from heurx.errors import HeurxError, InputError, suggest
from heurx.protocols.problem import Instance

OWN_MODULES = "heurx_own_"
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
    module = _imported(Path(match[1]))
    if not hasattr(module, match[2] or ""):
        names = [name for name, value in vars(module).items() if _is_own(value, module)]
        wrong = f"defines no {match[2]!r}" if match[2] else "needs a name, as in FILE.py:NAME"
        raise InputError(f"{match[1]} {wrong}", suggest(match[2] or "", names) if names else _KINDS)
    return f"{Path(match[1]).name}:{match[2]}", _as_problem(getattr(module, match[2]), choice)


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


def _imported(path: Path) -> ModuleType:
    """Run the file afresh, as Python runs a script: it may import its neighbours, and no bytecode is kept."""
    if not path.is_file():
        raise InputError(f"there is no file {str(path)!r}", "give the path of a Python file, as FILE.py:NAME")
    path = path.resolve()
    module = ModuleType(f"{OWN_MODULES}{hashlib.sha256(bytes(path)).hexdigest()[:12]}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except HeurxError:
        raise
    except Exception as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
        ]
        place = f"{path}, line {lines[-1]}" if lines else path
        raise InputError(f"{place}: {type(error).__name__}: {error}", "repair the file") from error
    return module
