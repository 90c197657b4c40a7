"""Where a result came from: the software and the machine."""

import os
import platform
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from heurx.plugins import Registry


def environment(registry: Registry) -> dict[str, Any]:
    machine = _machine()
    return {**machine, "versions": {**registry.versions(), **machine["versions"]}}


@cache
def _machine() -> dict[str, Any]:
    return {
        "python": platform.python_version(),
        "platform": platform.platform(),
        "processor": _processor(),
        "cores": os.cpu_count(),
        "versions": {name: metadata.version(name) for name in ("numba", "numpy")},
    }


def _processor() -> str:
    listing = Path("/proc/cpuinfo")
    lines = listing.read_text().splitlines() if listing.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, None) or platform.processor() or platform.machine()
