"""Hooks and the registry. Nothing here imports numpy, numba or SciPy, so listing plugins is quick."""

from heurx.plugins.entries import Entry, Role, hookimpl, hookspec
from heurx.plugins.registry import Registered, Registry, installed

__all__ = ["Entry", "Registered", "Registry", "Role", "hookimpl", "hookspec", "installed"]
