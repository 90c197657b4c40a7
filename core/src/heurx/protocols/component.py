"""What the options class of every role but the problem looks like."""

from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    import heurx


class Component(Protocol):
    """A `@component` class. It may also have:

    - `roles`, which maps each role that it wants filled to a default name, or to None where the problem
      knows best. It may be a property that depends on the options.
    - `kind`, which says what it is, so that it gets the presets of that kind. Subclasses inherit it.
    - `method`, a phrase in the field's words, with the paper, by which results say what ran.
    - `in_numpy`, true for a search that is numpy code: short runs of it then compile nothing.
    - `refusal(instance)`, which gives the reason why it cannot work on an instance, or None.
    """

    def build(self, scene: "heurx.Scene") -> Any:
        """A new part, which holds the state of one run."""
