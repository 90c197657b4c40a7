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
    """A search on a loaded instance. Its results name the true problem and source."""
    own = problem_options(base.loaded.name, options)
    return base.with_search(**roles, options={k: v for k, v in options.items() if k not in own})


@lru_cache(maxsize=_INSTANCES_KEPT)
def _load(problem: str, source: str, options: str) -> Composition:
    return compose(problem, instance=source or None, options=json.loads(options))
