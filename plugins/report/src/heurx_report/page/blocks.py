"""What a page is made of. All text in them is plain: the template escapes it."""

from collections.abc import Callable, Sequence

import attrs
from matplotlib.figure import Figure

MOST_ROWS = 3000


@attrs.frozen
class Text:
    """`tone` is empty, "heading", "lead", "caution" or "note"."""

    text: str
    tone: str = ""


@attrs.frozen
class Points:
    title: str
    sentences: Sequence[str]


@attrs.frozen
class Code:
    """If it has a `file`, it is also saved beside the figures."""

    title: str
    text: str
    file: str = ""


@attrs.frozen
class Table:
    """The first `words` columns are text and the others numbers. A long table starts folded."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()
    words: int = 1


@attrs.frozen
class Picture:
    """`name` is that of its file. It is drawn when it is saved, so memory holds one figure at a time.

    A phone shows the narrow form, or without one scrolls the figure sideways.
    """

    name: str
    title: str
    caption: str
    draw: Callable[[], Figure]
    draw_narrow: Callable[[], Figure] | None = None


Block = Text | Points | Code | Table | Picture
