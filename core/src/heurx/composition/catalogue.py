"""Finds components: by name in the registry, or the name of one that was given as an object."""

import sys
from collections.abc import Sequence
from typing import Any

from heurx.composition.own_files import OWN_MODULES
from heurx.errors import InputError, PluginError
from heurx.options import declared
from heurx.plugins import Entry, Registry
from heurx.protocols.problem import Instance


def named(registry: Registry, hook: str, choice: Any, fits: Sequence[str], role: str) -> tuple[str, Any]:
    """The name and the configured component for a name, a class or a configured component."""
    method = "load" if role == "problem" else "build"
    if isinstance(choice, str):
        registered = registry.find(hook, choice, fits, role).load()
        if not hasattr(registered, method):
            raise PluginError(
                f"the {role} {choice!r} has no {method} method", "register the class that has it"
            )
        return choice, registered()
    configured = choice() if isinstance(choice, type) else choice
    if not hasattr(configured, method):
        raise InputError(
            f"{choice!r} cannot be a {role}", f"give a name, or an object with a {method} method"
        )
    entry = _entry_of(registry, hook, type(configured), fits)
    if entry and fits and entry.fits not in (*fits, None):
        raise InputError(f"the {role} {entry.name!r} is for {entry.fits} problems only")
    return entry.name if entry else type(configured).__name__, configured


def kinds_of(registry: Registry, hook: str, name: str, component: object) -> list[str]:
    """What a component is, most particular first: the registered names of its classes, and its own `kind`."""
    entries = filter(None, (_entry_of(registry, hook, cls) for cls in type(component).__mro__))
    names = [*(entry.name for entry in entries), declared(component, "kind"), name]
    return list(dict.fromkeys(filter(None, names)))


def _entry_of(registry: Registry, hook: str, cls: type, fits: Sequence[str] = ()) -> Entry | None:
    """One that fits, if the class has several. It has been imported already, so this imports nothing."""
    for found in sorted(registry.entries(hook), key=lambda found: found.entry.fits not in fits):
        module, _, attribute = found.entry.target.partition(":")
        if attribute == cls.__name__ and getattr(sys.modules.get(module), attribute, None) is cls:
            return found.entry
    return None


def own_components(instance: Instance) -> dict[str, type]:
    """The components beside an instance's class in a local file, by their class names in lower case."""
    module = type(instance).__module__
    members = vars(sys.modules[module]).values() if module.startswith(OWN_MODULES) else ()
    return {cls.__name__.lower(): cls for cls in members if isinstance(cls, type) and hasattr(cls, "build")}


def refusal(configured: object, instance: object) -> str | None:
    return configured.refusal(instance) if hasattr(configured, "refusal") else None
