"""Machine code on disk: one checksummed file for each key, renamed into place, and no index to race on."""

import contextlib
import hashlib
import os
import re
import uuid
from pathlib import Path

import platformdirs

from heurx.compiler.fingerprint import is_transient
from heurx.errors import InputError

_CHECKSUM_BYTES = 32
_DEFAULT_MEGABYTES = "200"
# The folder may hold other files too, which are not ours to delete.
_OUR_FILE = re.compile(r"[0-9a-f]{32}(\.[0-9a-f]{32})?")
_room: dict[Path, float] = {}


def folder() -> Path:
    return Path(os.environ.get("HEURX_CACHE") or platformdirs.user_cache_dir("heurx", appauthor=False))


def load(key: str) -> bytes | None:
    """What was saved under `key`, or None if it is missing or damaged."""
    path = folder() / key
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    with contextlib.suppress(OSError):
        os.utime(path)
    checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return content if checksum == _checksum(key, content) else None


def save(key: str, content: bytes) -> None:
    """Keep `content` if the disk allows; a full or read-only one only costs compiling again."""
    if is_transient(key):
        return
    place = folder()
    temporary = place / f"{key}.{uuid.uuid4().hex}"
    with contextlib.suppress(OSError):
        try:
            place.mkdir(mode=0o700, parents=True, exist_ok=True)
            size = temporary.write_bytes(_checksum(key, content) + content)
            temporary.replace(place / key)
        finally:
            temporary.unlink(missing_ok=True)
        _room[place] = _room.get(place, 0) - size
        if _room[place] < 0:
            _room[place] = _make_room(place, _limit())


def _limit() -> float:
    megabytes = os.environ.get("HEURX_CACHE_MB") or _DEFAULT_MEGABYTES
    if not re.fullmatch(r"\d+(\.\d+)?", megabytes):
        raise InputError(
            f"HEURX_CACHE_MB is {megabytes!r}", "give the cache's size in megabytes, such as 200"
        )
    return float(megabytes) * 1e6


def _make_room(place: Path, limit: float) -> float:
    """Delete what was used longest ago until a tenth of the limit is free, and return that tenth."""
    files = []
    for entry in os.scandir(place):
        with contextlib.suppress(OSError):
            if _OUR_FILE.fullmatch(entry.name):
                files.append((entry.stat().st_mtime, entry.stat().st_size, entry.name))
    kept = 0
    for _, size, name in sorted(files, reverse=True):
        kept += size
        if kept > 0.9 * limit:
            with contextlib.suppress(OSError):
                (place / name).unlink()
    return 0.1 * limit


def _checksum(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).digest()
