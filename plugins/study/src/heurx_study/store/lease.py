"""Keeps a second process from running a study, also on another machine and where files cannot be locked."""

import time
from pathlib import Path

import filelock

from heurx_study.store.database import StoreError

# The holder touches the file at each beat. One that is left untouched for long was its dead holder's.
_BEAT_SECONDS, _EXPIRY_SECONDS = 0.5, 20.0


def lease_on(store: Path) -> filelock.SoftFileLease:
    """A holder that died on this machine is succeeded at once, and one on another when its lease expires."""
    path = store.with_suffix(".lease")
    lease = filelock.SoftFileLease(path, lease_duration=_EXPIRY_SECONDS, heartbeat_interval=_BEAT_SECONDS)
    give_up, touched = time.monotonic() + 2 * _EXPIRY_SECONDS, _touched(path)
    while True:
        try:
            lease.acquire(timeout=2 * _BEAT_SECONDS)
            return lease
        except filelock.Timeout:
            if _touched(path) != touched or time.monotonic() > give_up:
                raise taken(store) from None


def taken(store: Path) -> StoreError:
    return StoreError(
        f"another process is running the study in {store.parent}",
        "wait for it or stop it, or use another --output; `heurx study status` shows how far it is",
    )


def _touched(path: Path) -> int | None:
    try:
        return path.stat().st_mtime_ns
    except FileNotFoundError:
        return None
