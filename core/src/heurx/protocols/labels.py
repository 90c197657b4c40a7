"""Solutions in a few characters."""

from collections.abc import Mapping
from typing import Any


def in_words(exported: Any, nested: bool = False) -> str:
    """An exported solution on one line. Letters are run together, as textbooks write tours: BEDCA."""
    if isinstance(exported, Mapping):
        return ", ".join(f"{name}={in_words(value, True)}" for name, value in exported.items())
    if not isinstance(exported, list):
        return f"{exported:.4g}" if isinstance(exported, float) else str(exported)
    if exported and all(isinstance(label, str) and len(label) == 1 for label in exported):
        return "".join(exported)
    text = (", " if any(isinstance(item, str) for item in exported) else " ").join(
        in_words(item, True) for item in exported
    )
    return f"[{text}]" if nested else text
