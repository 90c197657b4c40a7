"""Machine code on disk: one checksummed file for each key, renamed into place, and no index to race on."""

import contextlib
import hashlib
import os
import uuid
from pathlib import Path

import platformdirs

_CHECKSUM_BYTES = 32


def folder() -> Path:
    return Path(os.environ.get("HEURX_CACHE") or platformdirs.user_cache_dir("heurx", appauthor=False))


def load(key: str) -> bytes | None:
    """What was saved under `key`, or None if it is missing or damaged."""
    try:
        stored = (folder() / key).read_bytes()
    except OSError:
        return None
    checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return content if checksum == _checksum(key, content) else None


def save(key: str, content: bytes) -> None:
    """Keep `content` if the disk allows; a full or read-only one only costs compiling again."""
    temporary = folder() / f"{key}.{uuid.uuid4().hex}"
    with contextlib.suppress(OSError):
        try:
            folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            temporary.write_bytes(_checksum(key, content) + content)
            temporary.replace(folder() / key)
        finally:
            temporary.unlink(missing_ok=True)


def _checksum(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).digest()
