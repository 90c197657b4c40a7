"""One way in for every kind of instance."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from heurx import generator_named
from heurx.files import fold, parse_table, read_table, read_text

from ..cities import Cities
from .arrays import READERS, from_memory
from .generators import GENERATORS
from .tables import HEADINGS, from_table
from .tsplib import parse_tsplib

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
TSPLIB_MARK = re.compile(r"^[ \t]*(DIMENSION[ \t]*:|EDGE_WEIGHT_|NODE_COORD_|TOUR_SECTION)", re.I | re.M)


def load_cities(source: object) -> Cities:
    """Cities from a path, a generator such as `uniform:1000`, an array, a data frame or named columns."""
    if isinstance(source, Cities):
        return source
    if generator := generator_named(source, GENERATORS):
        return generator.generate(str(source))
    if isinstance(source, str | os.PathLike):
        return _from_file(Path(source))
    if _has_headings(source):
        return from_table(read_table(source, expect=HEADINGS), "table")
    return from_memory(source)


def _has_headings(data: object) -> bool:
    if isinstance(data, Mapping):
        return not READERS.keys() & data.keys()
    return not set(map(fold, HEADINGS)).isdisjoint(fold(str(name)) for name in getattr(data, "columns", ()))


def _from_file(path: Path) -> Cities:
    name = Path(path.name.removesuffix(".gz")).stem
    if path.suffix.lower() in WORKBOOKS:
        return from_table(read_table(path, expect=HEADINGS), name)
    text = read_text(path)
    if TSPLIB_MARK.search(text, 0, 1 << 16):
        return parse_tsplib(str(path), text, name)
    return from_table(parse_table(text, str(path), expect=HEADINGS), name)
