"""A study's runs as a table: for export, and for `heurx compare`."""

import csv
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

from heurx.errors import InputError
from heurx.files import as_text
from heurx_study.design.factors import in_words
from heurx_study.store.reader import Study, is_study
from heurx_study.store.records import MEASURES, Phase

FORMAT, FORMAT_VERSION = "heurx-study-export", 1
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)")
_FIRST = ("instance", "algorithm", "seed", "objective")


def columns(study: Study, phase: Phase | None = None, pending: bool = False) -> dict[str, list[Any]]:
    """A row for each run, by column, as `pandas.DataFrame` takes it. Factors and metrics have columns too."""
    runs = study.runs(phase, pending)
    instances = [study.instances[run.instance] for run in runs]
    variants = [study.variants[run.variant] for run in runs]
    table: dict[str, list[Any]] = dict.fromkeys(_FIRST, [])  # noqa: RUF024 - only fixes the order
    table |= {name: [getattr(run, name) for run in runs] for name in ("instance", "seed", *MEASURES)}
    table |= {name: [getattr(i, name) for i in instances] for name in ("sense", "size", "group", "checksum")}
    table |= {
        "algorithm": [variant.name for variant in variants],
        "family": [variant.algorithm for variant in variants],
        "origin": [variant.origin for variant in variants],
        "method": [study.methods.get(run.variant, {}).get(run.instance) for run in runs],
        "phase": [run.phase for run in runs],
        "run_id": [run.id for run in runs],
    }
    for factor in dict.fromkeys(factor for v in study.variants.values() for factor in v.levels):
        levels = {name: _cell(v.levels.get(factor)) for name, v in study.variants.items()}
        column = [levels[run.variant] for run in runs]
        if any(level is not None for level in column):
            table[factor if "." in factor or factor == "preset" else f"role.{factor}"] = column
    for metric in dict.fromkeys(metric for run in runs for metric in run.metrics or ()):
        name = f"metrics.{metric}" if metric in table else metric
        table[name] = [(run.metrics or {}).get(metric) for run in runs]
    return table


def comparison_columns(path: Path, launch: int | None = None) -> dict[str, list[Any]] | None:
    """Runs that are yet to be made have no objective, so that a comparison cannot overlook them."""
    if not is_study(path):
        return None
    with Study(path, launch) as study:
        table = columns(study, "main", pending=True)
    if not table["instance"]:
        raise InputError(f"the tuning in {path} has not reached its unseen instances", "let it finish")
    references: dict[str, set[float]] = {name: set() for name in table["instance"]}
    for name, reference in zip(table["instance"], table["reference"], strict=True):
        references[name] |= {reference} - {None}
    # A factor among the problem's options can give one instance several references.
    single = {name: min(found) if len(found) == 1 else None for name, found in references.items()}
    table["reference"] = [single[name] for name in table["instance"]]
    return {
        name: column
        for name, column in table.items()
        if name not in ("error", "checksum", "run_id", "method")
    }


def _inputs(path: Path) -> list[Path]:
    if not is_study(path):
        return []
    with Study(path) as study:
        return study.inputs()


comparison_columns.inputs = _inputs  # type: ignore[attr-defined]


def write_csv(table: dict[str, list[Any]], stream: TextIO) -> None:
    """Text that a spreadsheet would compute gets an apostrophe in front, and none can steer a terminal."""
    writer = csv.writer(stream, lineterminator="\r\n")
    writer.writerow(map(_as_text, table))
    writer.writerows(zip(*map(_defused, table.values()), strict=True))


def write_json(table: dict[str, list[Any]], stream: TextIO) -> None:
    stream.write(f'{{"format": "{FORMAT}", "format_version": {FORMAT_VERSION}, "runs": [')
    for index, row in enumerate(zip(*table.values(), strict=True)):
        finite = (None if isinstance(cell, float) and cell - cell else cell for cell in row)
        stream.write(("\n" if index == 0 else ",\n") + json.dumps(dict(zip(table, finite, strict=True))))
    stream.write("\n]}\n")


def _cell(level: object) -> object:
    return in_words(level) if isinstance(level, list) else level


def _defused(column: list[Any]) -> Iterator[Any]:
    texts = {cell: _as_text(cell) for cell in set(column) if isinstance(cell, str)}
    return (texts.get(cell, cell) for cell in column)


def _as_text(text: str) -> str:
    return as_text(_CONTROL.sub(lambda found: ascii(found[0])[1:-1], text))
