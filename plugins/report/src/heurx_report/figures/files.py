"""Figures as the bytes of a file."""

import io
import os
from pathlib import Path

from matplotlib.figure import Figure

from heurx.errors import InputError
from heurx_report.figures.scales import without_math

# Without a date, the same figure gives the same bytes.
_METADATA: dict[str, dict[str, None]] = {
    "png": {},
    "svg": {"Date": None, "Creator": None, "Type": None, "Format": None},
    "pdf": {"CreationDate": None},
}


def format_of(path: str | os.PathLike[str]) -> str:
    form = Path(path).suffix.lower().lstrip(".")
    if form not in _METADATA:
        raise InputError(f"cannot tell the picture format of {path}", "end its name in .png, .svg or .pdf")
    return form


def encoded(figure: Figure, form: str) -> bytes:
    without_math(figure)
    file = io.BytesIO()
    figure.savefig(file, format=form, metadata=_METADATA[form])
    return file.getvalue()
