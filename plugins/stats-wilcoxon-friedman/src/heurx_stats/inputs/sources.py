"""Turns whatever the user gives into runs."""

import os
from collections import Counter
from pathlib import Path
from typing import Any

from heurx.errors import InputError, PluginError
from heurx.files import Table, read_grid, read_table
from heurx.plugins import installed
from heurx_stats.inputs.merging import merged_runs
from heurx_stats.inputs.printed import result_table
from heurx_stats.inputs.run_files import table_of_runs
from heurx_stats.inputs.runs import Runs
from heurx_stats.inputs.shapes import runs_of
from heurx_stats.settings import Settings

_RUN_SUFFIXES = (".json", ".json.gz")


def read_runs(data: object, settings: Settings, notes: list[str]) -> Runs:
    """From one source, or from a list of them: tables, studies, run files and results."""
    items: list[Any] = list(data) if isinstance(data, list | tuple) else [data]
    if not items or not all(map(_is_source, items)):
        items = [data]
    paths = [Path(item).resolve() for item in items if isinstance(item, str | os.PathLike)]
    if twice := [path for path, count in Counter(paths).items() if count > 1 and not _is_run_file(path)]:
        raise InputError(f"{twice[0]} is given twice", "give each source once")
    tables = _tables(items, settings, notes)
    return runs_of(tables[0], settings, notes) if len(tables) == 1 else merged_runs(tables, settings, notes)


def _is_source(item: object) -> bool:
    return isinstance(item, str | os.PathLike) or hasattr(item, "composition") or hasattr(item, "columns")


def _tables(items: list[Any], settings: Settings, notes: list[str]) -> list[Table]:
    """All the single runs make one table, since they are named by how they differ from one another."""
    tables, runs, holders, has_launches = [], [], [], False
    for number, item in enumerate(items, 1):
        path = Path(item) if isinstance(item, str | os.PathLike) else None
        if hasattr(item, "composition"):
            runs.append(item)
        elif path and (columns := _from_plugins(path, settings.launch)) is not None:
            tables.append(read_table(columns, name=str(path)))
            has_launches = True
        elif path and (path.is_dir() or _is_run_file(path)):
            runs += _run_files(path) if path.is_dir() else [path]
            holders.append(str(path))
        else:
            name = "the data" if len(items) == 1 else f"source {number}"
            tables.append(result_table(read_grid(item, sheet=settings.sheet, name=name), notes))
    if settings.launch and not has_launches:
        raise InputError("only a study has launches, and none is given", "leave out --launch")
    name = holders[0] if len(holders) == 1 else "the run files" if holders else "the results"
    return [table_of_runs(runs, name, notes), *tables] if runs else tables


def _from_plugins(path: Path, launch: int | None) -> object:
    for source in installed().entries("heurx_result_sources"):
        try:
            read = source.load()
        except PluginError:
            # A broken reader of studies must not keep anyone from comparing tables or run files.
            if path.is_dir() and not any(map(_is_run_file, path.glob("*"))):
                raise
            continue
        if (columns := read(path, launch) if launch else read(path)) is not None:
            return columns
    return None


def _is_run_file(path: Path) -> bool:
    return path.name.lower().endswith(_RUN_SUFFIXES)


def _run_files(path: Path) -> list[Path]:
    if files := sorted(filter(_is_run_file, path.glob("*"))):
        return files
    fix = "give a table, a folder of .json run files, or a study's folder with heurx-study installed"
    raise InputError(f"the folder {path} holds no runs", fix)
