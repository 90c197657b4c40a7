"""Presets: the one form in which encodings, problems and plugins give defaults."""

from collections.abc import Mapping
from typing import Any

import attrs

DEFAULT, AUTO = "default", "auto"


@attrs.frozen
class Preset:
    """Values for whatever the user leaves unset. Results give its `name` as their source.

    `values` maps a role to a choice, and "role.option" or "component.option" to a value. With a `kind`, it
    holds only for searches that declare themselves of that kind. The kind "auto" is special: such a preset
    recommends its "search" to `auto`.

    One that is tuned for `generic_moves`, those of the encoding, gives way where the problem brings moves of
    its own. Where two disagree, the higher `priority` wins, and then the problem's over the encoding's.
    """

    name: str
    values: Mapping[str, Any]
    kind: str | None = None
    generic_moves: bool = False
    priority: int = 0
