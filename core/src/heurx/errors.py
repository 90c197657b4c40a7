"""Errors that a user can act on. The command line shows them without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches

# Below this, "checkpoint" would be taken for a slip of "check".
_CLOSE = 0.72


class HeurxError(Exception):
    """What is wrong, with the bad value, and on its own line what to do about it."""

    def __init__(self, problem: str, fix: str = "") -> None:
        super().__init__(f"{problem}\nFix: {fix}" if fix else problem)


class InputError(HeurxError, ValueError):
    """A file, an option or an argument is unusable."""


class Refusal(InputError):  # noqa: N818 - it is an InputError
    """These components cannot work together on this instance. `auto` then tries its next choice."""


class PluginError(HeurxError):
    """A plugin is missing or broken, or clashes with another."""


class CompileError(HeurxError):
    """A component that asks to be compiled cannot be."""


class ContractError(HeurxError):
    """A component broke a promise of its role, such as giving a wrong delta."""


class Hangup(KeyboardInterrupt):
    """SIGHUP stopped a run. As with any error in a run, its `heurx_result` has the best solution so far."""


class PythonSpeedWarning(UserWarning):
    """A component is plain Python: the run is right, but slow."""


def close_to(word: str, known: Iterable[str]) -> list[str]:
    """The known name that `word` may be a slip for, if there is one."""
    return get_close_matches(word, list(known), 1, _CLOSE)


def suggest(word: str, known: Iterable[str]) -> str:
    """The fix for an unknown name: the closest known one, then all of them."""
    names = sorted(set(known))
    guess = "".join(f"did you mean {close!r}? " for close in close_to(word, names))
    return f"{guess}choose from {', '.join(names)}" if names else "leave it out, as there are none"
