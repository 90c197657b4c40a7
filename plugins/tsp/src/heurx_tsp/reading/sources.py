"""One way in for every kind of instance."""

import os
import re
from pathlib import Path

from heurx import generator_named
from heurx.files import PlaceOptions, read_text, split_text

from ..cities import Cities
from .arrays import from_memory, is_array
from .generators import GENERATORS, five_cities
from .tables import cities_of
from .tsplib import parse_tsplib

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
TSPLIB_MARK = re.compile(r"^[ \t]*(DIMENSION[ \t]*:|EDGE_WEIGHT_|NODE_COORD_|TOUR_SECTION)", re.I | re.M)


def load_cities(source: object, options: PlaceOptions | None = None) -> Cities:
    """Cities from a path, a generator such as `uniform:1000`, an array, or a table in memory."""
    options = options or PlaceOptions()
    if isinstance(source, Cities):
        return source
    if isinstance(source, str) and source == "five-cities":
        return five_cities()
    if generator := generator_named(source, GENERATORS):
        return generator.generate(str(source))
    if isinstance(source, str | os.PathLike):
        return _from_file(Path(source), options)
    if is_array(source):
        return from_memory(source, options)
    return cities_of(options.read_places(source), "table")


def _from_file(path: Path, options: PlaceOptions) -> Cities:
    name = Path(path.name.removesuffix(".gz")).stem
    if path.suffix.lower() in WORKBOOKS:
        return cities_of(options.read_places(path), name)
    text = read_text(path)
    if TSPLIB_MARK.search(text, 0, 1 << 16):
        return parse_tsplib(str(path), text, name)
    return cities_of(options.read_places(split_text(text, str(path))), name)
