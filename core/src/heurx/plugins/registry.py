"""Loads plugins one by one, so that a broken one harms no other, and finds their entries by name."""

import pkgutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib import metadata
from typing import Any

import attrs
import pluggy
from packaging.requirements import Requirement

from heurx.errors import InputError, PluginError, suggest
from heurx.plugins import bundled, hookspecs
from heurx.plugins.entries import Entry, Role


@attrs.define
class Plugin:
    """One entry point, and the reason if it could not be loaded."""

    name: str
    distribution: str
    version: str
    error: str | None = None
    module: Any = None


@attrs.frozen
class Registered:
    """An entry, with the plugin that brought it."""

    entry: Entry
    plugin: Plugin

    def load(self) -> Any:
        """Import what the entry points to."""
        try:
            return pkgutil.resolve_name(self.entry.target)
        except Exception as error:
            raise PluginError(
                f"{self.entry.name!r} from {self.plugin.distribution} failed to import: {_reason(error)}",
                f"repair or reinstall {self.plugin.distribution}",
            ) from error


class Registry:
    """All that a set of entry points registers."""

    def __init__(self, entry_points: Iterable[metadata.EntryPoint]) -> None:
        self._entry_points = list(entry_points)
        self.plugins: list[Plugin] = []
        self.roles: dict[str, Role] = {}
        self.hooks: dict[str, list[Registered]] = defaultdict(list)
        self.manager = pluggy.PluginManager("heurx")
        self.manager.add_hookspecs(hookspecs)
        for entry_point in sorted(self._entry_points, key=lambda point: (point.name != "core", point.name)):
            self._import(entry_point)
        # A plugin may implement another's hooks, so all specifications come before any registration.
        for plugin in self.plugins:
            if plugin.error is None:
                with _isolated(plugin):
                    self._register(plugin)
                if plugin.error and self.manager.is_registered(plugin.module):
                    self.manager.unregister(plugin.module)
        for name, caller in vars(self.manager.hook).items():
            self._apply_wrappers(name, caller)

    def __reduce__(self) -> tuple[Any, ...]:
        """Modules cannot be pickled, so a process that is sent a composition loads the plugins itself."""
        return (installed, ()) if self is installed() else (Registry, (self._entry_points,))

    def entries(self, hook: str, fits: Sequence[str] | None = None) -> list[Registered]:
        """A hook's entries; with `fits`, those that suit one of these problems or encodings."""
        return [r for r in self.hooks.get(hook, []) if fits is None or r.entry.fits in (*fits, None)]

    def role(self, name: str) -> Role:
        if name not in self.roles:
            raise PluginError(f"a component asks for the role {name!r}, which no plugin registers")
        return self.roles[name]

    def has(self, hook: str, name: str, fits: Sequence[str] | None = None) -> bool:
        return any(found.entry.name == name for found in self.entries(hook, fits))

    def find(self, hook: str, name: str, fits: Sequence[str] = (), label: str = "name") -> Registered:
        """The entry called `name` for the first of `fits` that has one. Errors call it a `label`."""
        for scope in (*fits, None):
            found = [r for r in self.entries(hook) if (r.entry.name, r.entry.fits) == (name, scope)]
            if len(found) > 1:
                raise PluginError(_clash(found), "uninstall one of them, or rename its entry")
            if found:
                return found[0]
        known = [found.entry.name for found in self.entries(hook, fits)]
        if others := sorted({str(r.entry.fits) for r in self.entries(hook) if r.entry.name == name}):
            raise InputError(
                f"the {label} {name!r} is for {' or '.join(others)} problems only", suggest("", known)
            )
        raise self.missing(name, known, label)

    def clashes(self) -> list[str]:
        """A sentence for each name that is registered twice."""
        groups = defaultdict(list)
        for hook, entries in self.hooks.items():
            # Many plugins contribute to one preset.
            for found in entries if hook != "heurx_presets" else ():
                groups[hook, found.entry.name, found.entry.fits].append(found)
        return [_clash(group) for group in groups.values() if len(group) > 1]

    def versions(self) -> dict[str, str]:
        """The version of each distribution that loaded."""
        return {plugin.distribution: plugin.version for plugin in self.plugins if plugin.error is None}

    def _import(self, entry_point: metadata.EntryPoint) -> None:
        about = entry_point.dist.metadata if entry_point.dist else None
        name, version = (about["Name"], about["Version"]) if about else (entry_point.name, "unknown")
        plugin = Plugin(entry_point.name, name, version)
        self.plugins.append(plugin)
        with _isolated(plugin):
            self._require_compatible(about.get_all("Requires-Dist", []) if about else [])
            plugin.module = entry_point.load()
            for module in getattr(plugin.module, "heurx_hookspecs", list)() or ():
                self.manager.add_hookspecs(module)

    def _require_compatible(self, requirements: list[str]) -> None:
        core = self.versions().get("heurx")
        for needed in (Requirement(text) for text in requirements if text.startswith("heurx")):
            if core and needed.name == "heurx" and not needed.specifier.contains(core, prereleases=True):
                raise PluginError(f"it needs {needed}, but heurx is {core}")

    def _register(self, plugin: Plugin) -> None:
        self.manager.register(plugin.module, f"{plugin.distribution}:{plugin.name}")
        for name, value in vars(plugin.module).items():
            if name.startswith("heurx_") and callable(value) and not hasattr(value, "heurx_impl"):
                raise PluginError(f"{name} is not marked @hookimpl")
        offered = {}
        for caller in self.manager.get_hookcallers(plugin.module) or []:
            own = [impl for impl in caller.get_hookimpls() if impl.plugin is plugin.module]
            if caller.has_spec():
                plain = [impl.function for impl in own if not _is_wrapper(impl)]
                offered[caller.name] = [item for function in plain for item in function() or ()]  # type: ignore[attr-defined]
            elif not all(impl.optionalhook for impl in own):
                known = [name for name, hook in vars(self.manager.hook).items() if hook.has_spec()]
                raise PluginError(f"there is no hook {caller.name!r}: {suggest(caller.name, known)}")
        offered.pop("heurx_hookspecs", None)
        for hook, items in offered.items():
            _require_entries(hook, items)
        self.roles |= {role.name: role for role in offered.pop("heurx_roles", [])}
        for hook, items in offered.items():
            self.hooks[hook] += [Registered(entry, plugin) for entry in items]

    def _apply_wrappers(self, hook: str, caller: pluggy.HookCaller) -> None:
        """Wrappers see what all plugins offer, and may change it. What they add is their plugin's."""
        wrapping = [impl.plugin for impl in caller.get_hookimpls() if _is_wrapper(impl)]
        if not (wrapping and caller.has_spec()) or hook == "heurx_hookspecs":
            return
        wrapper = next(plugin for plugin in self.plugins if plugin.module is wrapping[-1])
        with _isolated(wrapper):
            items = [item for offered in reversed(caller()) for item in offered]
            _require_entries(hook, items)
            if hook == "heurx_roles":
                self.roles = {role.name: role for role in items}
            else:
                owners = {found.entry: found.plugin for found in self.entries(hook)}
                self.hooks[hook] = [Registered(entry, owners.get(entry, wrapper)) for entry in items]

    def missing(self, name: str, known: Sequence[str], label: str) -> Exception:
        """The error for a name that is not registered: a plugin is broken or absent, or it is misspelt."""
        folder = bundled.folder_of(name)
        failed = [plugin for plugin in self.plugins if plugin.error]
        for plugin in failed:
            if plugin.name in (name, folder):
                return PluginError(
                    f"the {label} {name!r} needs {plugin.distribution}, which failed to load: {plugin.error}",
                    f"repair or reinstall {plugin.distribution}",
                )
        if folder and f"heurx-{folder}" not in self.versions():
            return PluginError(
                f"the {label} {name!r} comes with the distribution heurx-{folder}, which is not installed",
                f"in a checkout of heurx, run: pip install ./core ./plugins/{folder}",
            )
        broken = "".join(f"\n{plugin.distribution} failed to load: {plugin.error}" for plugin in failed)
        return InputError(f"there is no {label} {name!r}{broken}", suggest(name, known))


@cache
def installed() -> Registry:
    """The registry of the plugins that are installed in this environment."""
    return Registry(metadata.entry_points(group="heurx"))


@contextmanager
def _isolated(plugin: Plugin) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        plugin.error = _reason(error)


def _is_wrapper(impl: pluggy.HookImpl) -> bool:
    return impl.wrapper or impl.hookwrapper


def _require_entries(hook: str, items: list[Any]) -> None:
    expected = Role if hook == "heurx_roles" else Entry
    if not all(isinstance(item, expected) for item in items):
        raise PluginError(f"{hook} must return a list of heurx.plugins.{expected.__name__}")


def _reason(error: BaseException) -> str:
    return str(error) if isinstance(error, PluginError) else f"{type(error).__name__}: {error}"


def _clash(found: list[Registered]) -> str:
    owners = " and ".join(registered.plugin.distribution for registered in found)
    return f"the name {found[0].entry.name!r} is registered by both {owners}"
