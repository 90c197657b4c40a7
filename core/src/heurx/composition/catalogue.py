"""Finds components: by name in the registry, or the name of one that was given as an object."""

import sys
from collections.abc import Sequence
from typing import Any

from heurx.errors import InputError
from heurx.plugins import Registry


def named(registry: Registry, hook: str, choice: Any, fits: Sequence[str], role: str) -> tuple[str, Any]:
    """The name and the configured component for a name, a class or a configured component."""
    if isinstance(choice, str):
        return choice, registry.find(hook, choice, fits, role).load()()
    configured = choice() if isinstance(choice, type) else choice
    method = "load" if role == "problem" else "build"
    if not hasattr(configured, method):
        raise InputError(
            f"{choice!r} cannot be a {role}", f"give a name, or an object with a {method} method"
        )
    for found in registry.entries(hook):
        module, _, attribute = found.entry.target.partition(":")
        same_name = attribute == type(configured).__name__
        if same_name and getattr(sys.modules.get(module), attribute, None) is type(configured):
            if fits and found.entry.fits not in (*fits, None):
                raise InputError(f"the {role} {found.entry.name!r} is for {found.entry.fits} problems only")
            return found.entry.name, configured
    return type(configured).__name__, configured


def refusal(configured: object, instance: object) -> str | None:
    return configured.refusal(instance) if hasattr(configured, "refusal") else None
