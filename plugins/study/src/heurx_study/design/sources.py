"""Expands the `instances` of a study file: paths, patterns and generators."""

import glob
import itertools
import math
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import attrs
import bracex

from heurx.errors import InputError
from heurx_study.design import values
from heurx_study.limits import MAX_INSTANCES, require_at_most

_GENERATOR = re.compile(r"([A-Za-z][\w-]+)(:[^/\\]*)?")


@attrs.frozen
class Source:
    """Where one instance comes from. `options` are the problem's, for this instance alone."""

    location: str
    is_file: bool
    options: Mapping[str, Any]
    group: str


BUILT_IN = Source("", False, {}, "built-in")


def sources_of(entries: object, folder: Path) -> list[Source]:
    """Every instance once, however many patterns match it."""
    found: dict[str, Source] = {}
    for entry in entries if isinstance(entries, list | tuple) else [entries]:
        for source in _expanded(entry if isinstance(entry, Mapping) else {"source": entry}, folder):
            found.setdefault(f"{source.location}\0{source.options}", source)
            require_at_most(MAX_INSTANCES, len(found), "instances or more")
    if not found:
        raise InputError("there are no instances", 'list files or generators: instances = ["data/*.tsp"]')
    return list(found.values())


def _expanded(entry: object, folder: Path) -> Iterator[Source]:
    given = values.table(entry, "an instance", ("source", "group", "options"))
    group = values.text(given["group"], "a group") if "group" in given else None
    factors = {
        values.option_key(key if "." in key else f"problem.{key}"): values.levels(levels, key)
        for key, levels in values.table(given.get("options", {}), "an instance's options").items()
    }
    require_at_most(MAX_INSTANCES, math.prod(map(len, factors.values())), "instances or more")
    for place in _places(values.text(given.get("source"), "an instance"), folder):
        kind = place.parent.name if isinstance(place, Path) else place.partition(":")[0]
        for row in itertools.product(*factors.values()):
            options = dict(zip(factors, row, strict=True))
            yield Source(str(place), isinstance(place, Path), options, group or kind)


def _places(written: str, folder: Path) -> Iterator[Path | str]:
    for pattern in [written] if _is_file(folder, written) else _without_braces(written):
        if _is_file(folder, pattern):
            yield _path(folder, pattern)
        elif _GENERATOR.fullmatch(pattern) and not any(
            os.path.lexists(f / pattern) for f in (Path(), folder)
        ):
            yield pattern
        else:
            yield from _matches(pattern, folder)


def _without_braces(written: str) -> list[str]:
    try:
        return bracex.expand(written.replace(os.sep, "/"), keep_escapes=True, limit=MAX_INSTANCES)
    except (bracex.ExpansionLimitException, OverflowError, RecursionError, ValueError):
        fix = "use smaller ranges"
        raise InputError(f"{written!r} stands for more than {MAX_INSTANCES:,} instances", fix) from None


def _matches(pattern: str, folder: Path) -> list[Path]:
    names = glob.iglob(os.path.expanduser(pattern), root_dir=folder, recursive=True)  # noqa: PTH111, PTH207
    files = itertools.islice((name for name in names if _is_file(folder, name)), MAX_INSTANCES + 1)
    if found := [_path(folder, name) for name in sorted(files, key=_in_natural_order)]:
        return found
    raise InputError(
        f"no file matches {pattern!r} in {folder}",
        'paths are relative to the study file; name the files of a folder as "data/*.tsp"',
    )


def _in_natural_order(name: str) -> list[str]:
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]


def _path(folder: Path, name: str) -> Path:
    return folder / os.path.expanduser(name)  # noqa: PTH111 - Path.expanduser raises for an unknown user


def _is_file(folder: Path, name: str) -> bool:
    return os.path.isfile(_path(folder, name))  # noqa: PTH113 - never raises
