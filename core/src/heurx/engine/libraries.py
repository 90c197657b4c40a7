"""Tells the user's own code from that of Python, installed packages, heurx and its plugins."""

import sys
import sysconfig
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from heurx.plugins import installed


def is_library(namespace: Mapping[str, Any]) -> bool:
    """`namespace` has a module's globals. One without a file is built in, or else a notebook's."""
    package, file = str(namespace.get("__name__")).partition(".")[0], namespace.get("__file__")
    file = file or next(iter(namespace.get("__path__", ())), None)
    if package == "heurx" or package in _plugin_packages():
        return True
    return _is_installed(file) if isinstance(file, str) else package in sys.stdlib_module_names


def _plugin_packages() -> set[str]:
    return {p.module.__name__.partition(".")[0] for p in installed().plugins if p.error is None}


@cache
def _is_installed(file: str) -> bool:
    path = Path(file).resolve()
    standard = Path(sysconfig.get_path("stdlib")).resolve()
    return path.is_relative_to(standard) or bool({"site-packages", "dist-packages"} & set(path.parts))
