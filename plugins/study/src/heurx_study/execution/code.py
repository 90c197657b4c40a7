"""Tells one state of a plugin's code from another, also where the version number stayed the same."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from importlib.util import find_spec
from pathlib import Path

from heurx import code_files
from heurx.plugins import installed
from heurx_study.execution.jobs import WorkerError

_DIGITS = 12


def installed_code() -> dict[str, str]:
    """The version of each heurx distribution, with a digest of its Python files: "0.1.0 3fa9c2d41b07"."""
    registry, packages = installed(), defaultdict(set)
    for plugin in registry.plugins:
        if plugin.error is None:
            packages[plugin.distribution].add(plugin.module.__name__.partition(".")[0])
    for entries in registry.hooks.values():
        for found in entries:
            packages[found.plugin.distribution].add(found.entry.target.partition(":")[0].partition(".")[0])
    files = {
        name: [file for package in sorted(own) for file in _files(package)] for name, own in packages.items()
    }
    return {name: f"{version} {_digest(files[name])}" for name, version in registry.versions().items()}


def own_code(choice: str) -> dict[str, str]:
    """For a `FILE.py:NAME`, the digest of each of the user's files that it loads, by relative path."""
    files = code_files(choice)
    return {_relative(file, files[0].parent): _digest([file]) for file in files}


def own_code_here(choice: str, names: Iterable[str]) -> dict[str, str]:
    """The same for a worker, which has yet to load the files and so goes by their names."""
    folder = Path(choice.rpartition(":")[0]).resolve().parent
    return {
        name: _digest([folder / name]) for name in names if ".py:" in choice and (folder / name).is_file()
    }


def require_same_code(needed: Mapping[str, str], found: Mapping[str, str], worker: str) -> None:
    differences = [
        f"{name} is {found.get(name, 'missing')} there and {version} here"
        for name, version in needed.items()
        if found.get(name) != version
    ]
    if differences:
        raise WorkerError(
            f"{worker} has other plugin versions than the study: {'; '.join(differences)}",
            "install the same code everywhere, restart the workers, and give the same command again",
        )


def _relative(file: Path, folder: Path) -> str:
    return Path(os.path.relpath(file, folder) if file.drive == folder.drive else file).as_posix()


def _digest(files: list[Path]) -> str:
    digest = hashlib.sha256()
    for file in files:
        digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:_DIGITS]


def _files(package: str) -> Iterator[Path]:
    spec = find_spec(package)
    if spec and spec.submodule_search_locations:
        for folder in spec.submodule_search_locations:
            # An editor's hidden lock files and drafts are no part of the code.
            yield from sorted(Path(folder).rglob("[!.]*.py"), key=Path.as_posix)
    elif spec and spec.has_location and spec.origin:
        yield Path(spec.origin)
