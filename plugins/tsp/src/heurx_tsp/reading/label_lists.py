"""The labels in a file that lists a tour: JSON, a line or a column of labels, or a table of stops."""

import csv
import json
import re
from collections.abc import Callable
from typing import Any

from heurx.errors import InputError
from heurx.files import parse_table

_ARROW = re.compile(r"-+>|=>|\u2192| - ")


def listed_labels(text: str, source: str, is_city: Callable[[str], bool]) -> list[Any]:
    """Labels may hold spaces and commas, so the way to split the text is the one that finds most cities."""
    if text.lstrip().startswith("["):
        try:
            return list(json.loads(text))
        except (ValueError, RecursionError):
            text = text.strip().strip("[]").replace("'", '"')
    lines = [line for line in map(str.strip, text.split("\n")) if line and not line.startswith("# ")]
    readings = [lines, [word for line in lines for word in _ARROW.split(line)]]
    readings += [_split(lines, separator) for separator in ",;\t "]
    readings += _columns(text, source)
    readings = [[label.strip() for label in reading if label.strip()] for reading in readings]
    best = max(readings, key=lambda labels: _fit(labels, is_city))
    # What stands above the first city is a title or a heading. If it was a city, that one is then missed.
    return best[next((place for place, label in enumerate(best) if is_city(label)), 0) :]


def _fit(labels: list[str], is_city: Callable[[str], bool]) -> tuple[int, int]:
    return len(set(filter(is_city, labels))), -len(labels)


def _split(lines: list[str], separator: str) -> list[str]:
    try:
        return [cell for row in csv.reader(lines, delimiter=separator, skipinitialspace=True) for cell in row]
    except csv.Error:
        return [cell for line in lines for cell in line.split(separator)]


def _columns(text: str, source: str) -> list[list[str]]:
    try:
        table = parse_table(text, source, expect=["stop", "leg"])
    except InputError:
        return []
    named = table.find("stop", "city", "id", "node", "name")
    # A column that counts the rows would pass for a tour of numbered cities.
    columns = [named] if named else [column for column in table.columns if not column.is_numeric]
    return [list(column.cells) for column in columns]
