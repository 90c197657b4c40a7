"""What is installed, as plain data."""

import inspect
from typing import Any

from heurx.errors import InputError
from heurx.options import options_of
from heurx.plugins.registry import Registered, Registry, installed


def inventory(registry: Registry | None = None) -> dict[str, list[Any]]:
    """The distributions, their entries, and what failed. It imports no component."""
    registry = registry or installed()
    return {
        "distributions": [
            {"name": name, "version": version} for name, version in registry.versions().items()
        ],
        "components": [
            _about(hook, found) for hook in sorted(registry.hooks) for found in registry.entries(hook)
        ],
        "failed": [{"distribution": p.distribution, "error": p.error} for p in registry.plugins if p.error],
        "clashes": registry.clashes(),
    }


def describe(name: str, registry: Registry | None = None) -> list[dict[str, Any]]:
    """What each component of this name does, needs and takes."""
    registry = registry or installed()
    hooks = dict.fromkeys(["heurx_problems", *(role.hook for role in registry.roles.values())])
    entries = [(hook, found) for hook in hooks for found in registry.entries(hook)]
    if named := [(hook, found) for hook, found in entries if found.entry.name == name.lower()]:
        return [_about(hook, found) | _declared(found.load()()) for hook, found in named]
    if ".py" in name:
        from heurx.composition.own import own_problem

        if own := own_problem(name):
            about = {
                "kind": "problems",
                "name": own[0],
                "summary": "",
                "fits": None,
                "distribution": "a file",
            }
            return [about | _declared(own[1])]
    if name == "auto":
        raise InputError(
            "auto stands for the search that a problem recommends", "describe the one that it prints"
        )
    raise registry.missing(name, [found.entry.name for _, found in entries], "component")


def _about(hook: str, found: Registered) -> dict[str, Any]:
    entry = found.entry
    return {
        "kind": hook.removeprefix("heurx_").replace("_", " "),
        "name": entry.name,
        "summary": entry.summary,
        "fits": entry.fits,
        "distribution": found.plugin.distribution,
    }


def _declared(component: object) -> dict[str, Any]:
    options = [
        {"name": o.name, "default": o.default, "takes": o.expected(), "help": o.help, "tune": o.tune}
        for o in options_of(type(component)).values()
    ]
    roles = dict(getattr(component, "roles", {}))
    return {"description": inspect.getdoc(component) or "", "roles": roles, "options": options}
