"""Finds where a table starts: below a title, at a header, or at once."""

from collections import Counter
from collections.abc import Collection

from heurx.files.numerals import MISSING, is_number
from heurx.files.table import fold

SAMPLE_ROWS = 200


def locate(rows: list[list[str]], header: bool | None, expect: Collection[str]) -> tuple[int, bool]:
    """The first row of the table, and whether it is a header. No row of data is ever above it."""
    rows = [[cell.strip() for cell in row] for row in rows[:SAMPLE_ROWS]]
    body = rows[len(rows) // 2 :]
    numeric = _numeric_columns(body)
    width = Counter(map(_filled, reversed(body))).most_common(1)[0][0]
    first_data = next((i for i, row in enumerate(rows) if _is_data(row, numeric, width)), len(rows) - 1)
    if header is not False:
        wanted = set(map(fold, expect)) - {""}
        above = rows[: first_data + (not numeric)]
        scores = {i: _header_score(row, numeric, wanted, width) for i, row in enumerate(above)}
        if found := [(score, i) for i, score in scores.items() if score]:
            best = max(found)[1]
            if numeric or header or _names_are_new(rows[best], rows[best + 1 :]):
                return best, True
    start = next((i for i, row in enumerate(rows[:first_data]) if not _is_title(row, width)), first_data)
    return start, bool(header)


def _numeric_columns(rows: list[list[str]]) -> list[int]:
    votes: Counter[int] = Counter()
    for row in rows:
        for index, cell in enumerate(row):
            if cell not in MISSING:
                votes[index] += 1 if is_number(cell) else -1
    return [index for index, vote in votes.items() if vote >= 0]


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _pick(row: list[str], indices: list[int]) -> list[str]:
    return [row[index] if index < len(row) else "" for index in indices]


def _is_data(row: list[str], numeric: list[int], width: int) -> bool:
    if not numeric:
        return _filled(row) >= width
    cells = _pick(row, numeric)
    numbers = sum(map(is_number, cells))
    return 2 * numbers > len(cells) and all(cell in MISSING or is_number(cell) for cell in cells)


def _is_title(row: list[str], width: int) -> bool:
    filled = [cell for cell in row if cell]
    if filled[0].startswith("# "):
        return True
    return len(filled) < width and not any(map(is_number, filled))


def _header_score(row: list[str], numeric: list[int], wanted: set[str], width: int) -> tuple[int, ...]:
    """Empty if the row cannot be the header. A real header beats a title, or a row of units below it."""
    labels = sum(cell not in MISSING and not is_number(cell) for cell in _pick(row, numeric))
    known = len(wanted.intersection(map(fold, row)))
    names = len(set(row) - {""})
    if (known >= 2 or (2 * labels > len(numeric) if numeric else names >= width)) and len(row) >= width:
        return known, min(names, width)
    return ()


def _names_are_new(first: list[str], rest: list[list[str]]) -> bool:
    """In a table of text alone, a header is told by its cells not coming back."""
    return not any(name == cell for row in rest for name, cell in zip(first, row, strict=False))
