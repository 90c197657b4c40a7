"""Keeps the general engine's components away from other instances."""

from typing import Any

from ..deltas.program import Program


class GeneralOnly:
    def refusal(self, instance: Any) -> str | None:
        program = getattr(getattr(instance, "engine", None), "program", None)
        return None if isinstance(program, Program) else "it needs a model that has a decision of an array"
