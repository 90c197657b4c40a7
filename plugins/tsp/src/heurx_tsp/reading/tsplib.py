"""TSPLIB instances of type TSP and ATSP (Reinelt, TSPLIB 95)."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from heurx.errors import suggest

from ..cities import Cities
from ..distances import METRICS, Reals
from .fixed_edges import read_fixed_edges
from .limits import check_size
from .sections import Section, Sections, split_sections

KEYWORDS = (
    "NAME",
    "TYPE",
    "DIMENSION",
    "EDGE_WEIGHT_TYPE",
    "EDGE_WEIGHT_FORMAT",
    "NODE_COORD_TYPE",
    "DISPLAY_DATA_TYPE",
    "NODE_COORD_SECTION",
    "EDGE_WEIGHT_SECTION",
    "DISPLAY_DATA_SECTION",
    "FIXED_EDGES_SECTION",
)
WEIGHT_TYPES = sorted({*METRICS, "EXPLICIT"} - {"EUCLIDEAN", "GREAT_CIRCLE"})
# Whether the rows are those of the upper triangle, and whether they include the diagonal.
# One triangle by columns is the other by rows.
TRIANGLES = {
    "UPPER_ROW": (True, False),
    "LOWER_COL": (True, False),
    "UPPER_DIAG_ROW": (True, True),
    "LOWER_DIAG_COL": (True, True),
    "LOWER_ROW": (False, False),
    "UPPER_COL": (False, False),
    "LOWER_DIAG_ROW": (False, True),
    "UPPER_DIAG_COL": (False, True),
}


def parse_tsplib(file: str, text: str, name: str) -> Cities:
    sections = split_sections(file, text, KEYWORDS)
    if kind := sections.get("TYPE"):
        _one_of(kind, ("TSP", "ATSP"))
    metric = _one_of(sections["EDGE_WEIGHT_TYPE"], WEIGHT_TYPES)
    n = sections["DIMENSION"].count()
    check_size(n, sections["DIMENSION"].where, matrix=metric == "EXPLICIT")
    points = matrix = display = None
    if metric == "EXPLICIT":
        ids, matrix = np.arange(1, n + 1), _matrix(sections, n)
        if drawn := sections.get("DISPLAY_DATA_SECTION") or sections.get("NODE_COORD_SECTION"):
            solid = (given := sections.get("NODE_COORD_TYPE")) and given.word == "THREED_COORDS"
            display = _points(drawn, n, 3 if solid and drawn.keyword == "NODE_COORD_SECTION" else 2)[1][:, :2]
    elif unused := sections.get("EDGE_WEIGHT_SECTION"):
        raise unused.error(f"{metric} would ignore these weights", "remove them, or make the type EXPLICIT")
    else:
        ids, points = _points(sections["NODE_COORD_SECTION"], n, 3 if metric.endswith("3D") else 2)
    cities = Cities(name=name, ids=ids, metric=metric, points=points, matrix=matrix, display=display)
    fixed = sections.get("FIXED_EDGES_SECTION")
    return read_fixed_edges(fixed, cities) if fixed else cities


def _one_of(section: Section, known: Collection[str]) -> str:
    if section.word not in known:
        problem = f"{section.keyword} {section.value[:40]!r} is not supported"
        raise section.error(problem, suggest(section.word[:40], known))
    return section.word


def _points(section: Section, n: int, axes: int) -> tuple[NDArray[np.int64], Reals]:
    """Ids and coordinates, in the order of the ids."""
    rows = section.rows(1 + axes)
    if len(rows) != n:
        problem = f"{section.keyword} has {len(rows):,} cities but DIMENSION is {n:,}"
        raise section.error(problem, "correct DIMENSION, or check that the file is complete")
    ids = rows[:, 0]
    if len(bad := np.flatnonzero((ids != np.floor(ids)) | (ids < 0) | (ids >= 2**53))):
        problem = f"the id {ids[bad[0]]:g} is not a whole number from 0 to 2^53"
        raise section.error(problem, "start each line with the city's number", bad[0] * (1 + axes))
    ranks = ids.argsort(kind="stable")
    if len(again := ranks[1:][np.diff(ids[ranks]) == 0]):
        problem = f"the id {ids[again.min()]:.0f} is repeated"
        raise section.error(problem, "give each city its own id", again.min() * (1 + axes))
    return ids[ranks].astype(np.int64), rows[ranks, 1:]


def _matrix(sections: Sections, n: int) -> Reals:
    layout = _one_of(sections["EDGE_WEIGHT_FORMAT"], ("FULL_MATRIX", *TRIANGLES))
    section = sections["EDGE_WEIGHT_SECTION"]
    weights = section.numbers()
    upper, diagonal = TRIANGLES.get(layout, (False, False))
    expected = n * n if layout == "FULL_MATRIX" else n * (n - 1) // 2 + n * diagonal
    if len(weights) != expected:
        problem = f"there are {len(weights):,} weights, but {layout} of DIMENSION {n:,} has {expected:,}"
        raise section.error(problem, "check DIMENSION, EDGE_WEIGHT_FORMAT and that the file is complete")
    if layout == "FULL_MATRIX":
        matrix = weights.reshape(n, n)
    else:
        given = ~np.tri(n, k=-diagonal, dtype=bool) if upper else np.tri(n, k=diagonal - 1, dtype=bool)
        matrix = np.zeros((n, n))
        matrix[given] = matrix.T[given] = weights
    np.fill_diagonal(matrix, 0.0)
    return matrix
