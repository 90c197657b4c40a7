"""What hooks hand over: names, summaries and import paths, never the components themselves."""

import attrs
import pluggy

hookspec = pluggy.HookspecMarker("heurx")
hookimpl = pluggy.HookimplMarker("heurx")


@attrs.frozen
class Entry:
    """A named thing that is imported from `target`, written `module:attribute`, only when it is used.

    `fits` is the problem or the encoding that it is written for, or None if it suits all. A name need only
    be unique among entries with the same `fits`.
    """

    name: str
    target: str
    summary: str
    fits: str | None = None


@attrs.frozen
class Role:
    """A place in a composition, filled from the entries of `hook`. Each becomes an option of `compose`.

    A role of neighbourhoods may hold a weighted mix, and so may any other that `mixes`.
    """

    name: str
    hook: str
    summary: str
    mixes: bool = False
