"""Loads an instance once, and composes many searches on it."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from heurx import Composition, compose

_INSTANCES_KEPT = 4


def load(problem: str, source: str, options: Mapping[str, Any]) -> Composition:
    """The instance as the problem's own among the `options` make it, with no search chosen."""
    return _load(problem, source, json.dumps(problem_options(problem, options), sort_keys=True))


def forget_instances() -> None:
    _load.cache_clear()


def problem_options(problem: str, options: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in options.items() if key.partition(".")[0] in ("problem", problem)}


def composed(base: Composition, roles: Mapping[str, Any], options: Mapping[str, Any]) -> Composition:
    composition = compose(base.loaded.name, instance=base.instance, options=options, **roles)
    # Results then name the instance's true source, and count its loading, as those of `compose` do.
    composition.loaded = base.loaded
    return composition


@lru_cache(maxsize=_INSTANCES_KEPT)
def _load(problem: str, source: str, options: str) -> Composition:
    return compose(problem, instance=source, options=json.loads(options))
