"""Mistakes in a model, reported at the line where the user made them."""

import sys
from types import FrameType

from heurx import InputError

_LIBRARIES = ("heurx_model", "numpy", "attr", "functools")


class ModelError(InputError):
    """A model cannot mean anything as it is written."""

    def __init__(self, problem: str, fix: str = "", place: str | None = None) -> None:
        place = users_line() if place is None and fix else place
        super().__init__(f"{place}: {problem}" if place else problem, fix)


def users_line() -> str:
    """The innermost line being run that is neither this package's nor numpy's."""
    frame: FrameType = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] in _LIBRARIES:
        frame = frame.f_back
    return f"{frame.f_code.co_filename}, line {frame.f_lineno}"
