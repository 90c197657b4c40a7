"""Where a result came from: the data, the software and the machine."""

import hashlib
import os
import platform
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np

from heurx.compiler.fingerprint import Fingerprint
from heurx.plugins import Registry


def checksum_of(*data: object) -> str:
    """A digest of arrays, plain values, functions, and objects made of them."""
    digest, seen, pending = hashlib.sha256(), set(), list(reversed(data))
    while pending:
        value = pending.pop()
        if isinstance(value, np.ndarray) and value.dtype.kind != "O":
            digest.update(f"{value.dtype.str}{value.shape}".encode())
            digest.update(np.ascontiguousarray(value).view(np.uint8).data)
        elif isinstance(value, int | float | str | bytes | np.generic | None):
            digest.update(f"{value!r};".encode())
        elif callable(value):
            digest.update(Fingerprint(lambda value=value: [value]).digest().encode())  # type: ignore[misc]
        elif id(value) not in seen:
            seen.add(id(value))
            pending += reversed(_members(value))
    return digest.hexdigest()


def environment(registry: Registry) -> dict[str, Any]:
    machine = _machine()
    return {**machine, "versions": {**registry.versions(), **machine["versions"]}}


def _members(value: Any) -> list[Any]:
    if isinstance(value, list | tuple | np.ndarray):
        return [len(value), *value]
    fields = value if isinstance(value, dict) else getattr(value, "__dict__", {})
    return [member for name, item in fields.items() if name != "native_image" for member in (name, item)]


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
