"""Turns whatever the user gives into one table."""

import os
from pathlib import Path
from typing import Any

from heurx.errors import InputError, PluginError
from heurx.files import Table, read_table
from heurx.plugins import installed
from heurx_stats.inputs import columns as usual
from heurx_stats.inputs.run_files import table_of_runs

_EXPECTED = (*usual.INSTANCE, *usual.ALGORITHM, *usual.OBJECTIVE, *usual.SEED, *usual.REFERENCE)
_RUN_SUFFIXES = (".json", ".json.gz")


def table_of(data: object, sheet: str, notes: list[str]) -> Table:
    items: list[Any] = list(data) if isinstance(data, list | tuple) else [data]
    if items and all(hasattr(item, "composition") for item in items):
        return table_of_runs(items, "the results", notes)
    paths = [Path(item) for item in items if isinstance(item, str | os.PathLike)]
    if not paths or len(paths) < len(items):
        return read_table(data, header=True, expect=_EXPECTED)
    if len(paths) == 1:
        if (columns := _from_plugins(paths[0])) is not None:
            return read_table(columns, name=str(paths[0]))
        if not paths[0].is_dir() and not _is_run_file(paths[0]):
            return read_table(paths[0], header=True, expect=_EXPECTED, sheet=sheet)
    files = [file for path in paths for file in _run_files(path)]
    return table_of_runs(files, str(paths[0]) if len(paths) == 1 else "the run files", notes)


def _from_plugins(path: Path) -> object:
    for source in installed().entries("heurx_result_sources"):
        try:
            read = source.load()
        except PluginError:
            # A broken reader of studies must not keep anyone from comparing tables or run files.
            if path.is_dir() and not any(map(_is_run_file, path.glob("*"))):
                raise
            continue
        if (columns := read(path)) is not None:
            return columns
    return None


def _is_run_file(path: Path) -> bool:
    return path.name.lower().endswith(_RUN_SUFFIXES)


def _run_files(path: Path) -> list[Path]:
    if not path.is_dir():
        if not _is_run_file(path):
            raise InputError(f"{path} is not a run file", "give one table, one study, or .json run files")
        return [path]
    if files := sorted(filter(_is_run_file, path.glob("*"))):
        return files
    fix = "give a table, a folder of .json run files, or a study's folder with heurx-study installed"
    raise InputError(f"the folder {path} holds no runs", fix)
