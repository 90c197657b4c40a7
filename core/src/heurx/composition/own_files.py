"""Runs a user's Python file, and finds the user's other files that it loads."""

import ast
import hashlib
import importlib
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType

from heurx.engine.libraries import is_library
from heurx.errors import HeurxError, InputError

OWN_MODULES = "heurx_own_"
# The user's modules that each file imported when it last ran, by name.
_imports: dict[Path, dict[str, Path]] = {}


def imported(path: Path) -> ModuleType:
    """Run the file afresh, with the neighbours that it imports, as Python runs a script."""
    if not path.is_file():
        raise InputError(f"there is no file {str(path)!r}", "give the path of a Python file, as FILE.py:NAME")
    path = path.resolve()
    _prepare_imports(path)
    module = ModuleType(f"{OWN_MODULES}{hashlib.sha256(bytes(path)).hexdigest()[:12]}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    try:
        with noting_imports(path):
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


@contextmanager
def noting_imports(path: Path) -> Iterator[None]:
    """Bytecode is not kept, as Python would overlook an edit that is made within the same second."""
    before, kept, sys.dont_write_bytecode = set(sys.modules), sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = kept
        for name in sys.modules.keys() - before:
            namespace = getattr(sys.modules[name], "__dict__", {})
            if isinstance(file := namespace.get("__file__"), str) and not is_library(namespace):
                _imports.setdefault(path.resolve(), {})[name] = Path(file).resolve()


def files_loaded_by(path: Path) -> list[Path]:
    """The file, those that it has imported, and those that an import statement in any of them names."""
    path = path.resolve()
    found = dict.fromkeys(file for file in (path, *_imports.get(path, {}).values()) if file.is_file())
    pending = list(found)
    while pending:
        for file in _named_in(pending.pop(), [*sys.path, str(path.parent)]):
            if file not in found:
                found[file] = None
                pending.append(file)
    return list(found)


def _prepare_imports(path: Path) -> None:
    """Two files may each have a neighbour of one name, and a neighbour may have been edited."""
    for owner, modules in _imports.items():
        for name, file in modules.items():
            if file.suffix == ".py" and file.is_relative_to(owner.parent):
                sys.modules.pop(name, None)
    others = {str(owner.parent) for owner in _imports}
    if (folder := str(path.parent)) not in sys.path:
        sys.path.append(folder)
    first = next(place for place, entry in enumerate(sys.path) if entry in {folder, *others})
    sys.path.insert(first, sys.path.pop(sys.path.index(folder)))
    _imports.setdefault(path, {})
    importlib.invalidate_caches()


def _named_in(file: Path, folders: list[str]) -> Iterator[Path]:
    with suppress(SyntaxError, ValueError, OSError):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                for alias in node.names:
                    yield from _along(alias.name, folders)
            elif isinstance(node, ast.ImportFrom):
                start = [str(folder) for folder in file.parents][node.level - 1 : node.level] or folders
                for alias in node.names:
                    yield from _along(f"{node.module or ''}.{alias.name}".lstrip("."), start)


def _along(dotted: str, folders: list[str]) -> Iterator[Path]:
    """The user's files of a module and of its packages. Nothing is imported."""
    for name in dotted.split("."):
        spec = PathFinder.find_spec(name, folders)
        if spec is None or is_library({"__name__": dotted, "__file__": spec.origin}):
            return
        if spec.origin:
            yield Path(spec.origin).resolve()
        # A package without an __init__.py has no origin.
        folders = [str(Path(spec.origin).parent)] if spec.origin else [str(Path(f, name)) for f in folders]
        if spec.submodule_search_locations is None:
            return
