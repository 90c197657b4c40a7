"""The tables, and connections whose faults come out as clear errors."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from urllib.parse import urlsplit

from heurx.errors import HeurxError, InputError

FILE_NAME = "study.sqlite"
FORMAT_VERSION = 2
_APPLICATION_ID = int.from_bytes(b"heux")
_BUSY_SECONDS, _STALE_SECONDS = 30, 20
_NO_LOCKS = ("SQLITE_IOERR_LOCK", "SQLITE_IOERR_RDLOCK")

# Measures have no declared type, so that a whole-numbered objective stays exact.
_VERSION_1 = f"""
BEGIN;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = 1;
CREATE TABLE launches (id INTEGER PRIMARY KEY, about TEXT NOT NULL, instances TEXT NOT NULL);
CREATE TABLE blocks (id INTEGER PRIMARY KEY, launch INTEGER NOT NULL, plan BLOB NOT NULL);
CREATE TABLE findings (id INTEGER PRIMARY KEY, launch INTEGER NOT NULL, finding TEXT NOT NULL);
CREATE TABLE setups (id INTEGER PRIMARY KEY, request TEXT NOT NULL, code TEXT NOT NULL);
CREATE TABLE environments (id INTEGER PRIMARY KEY, environment TEXT NOT NULL UNIQUE);
CREATE TABLE runs (
    id INTEGER PRIMARY KEY, setup INTEGER NOT NULL, seed INTEGER NOT NULL, launch INTEGER NOT NULL,
    status TEXT NOT NULL, error TEXT, objective, feasible, reference, gap, iterations, evaluations,
    stop_reason TEXT, seconds, seconds_compile, seconds_load, seconds_construct, seconds_search,
    seconds_to_best, seconds_to_near_best, metrics TEXT, environment INTEGER
);
CREATE TABLE details (run INTEGER PRIMARY KEY, trace BLOB NOT NULL, result BLOB NOT NULL);
COMMIT;
"""
_TO_VERSION_2 = """
BEGIN;
CREATE TABLE imports (
    run INTEGER PRIMARY KEY, algorithm TEXT NOT NULL, instance TEXT NOT NULL, file TEXT NOT NULL
);
PRAGMA user_version = 2;
COMMIT;
"""


class StoreError(HeurxError):
    """A study's store is busy, damaged or cannot be written."""


def connect(file: Path, create: bool = False) -> sqlite3.Connection:
    """Open a store, and refuse any other database and any other version. Only its writer may `create`."""
    address = f"{_uri_of(file)}?mode={'rwc' if create else 'rw'}"
    with explained(file):
        try:
            return _opened(address, file, create)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorname not in _NO_LOCKS:
                raise
        # Some clusters' file systems have no locks. SQLite then makes a folder, which a kill leaves.
        _clear_if_stale(Path(f"{file}.lock"))
        return _opened(f"{address}&vfs=unix-dotfile", file, create)


def _clear_if_stale(lock: Path) -> None:
    """A living process holds it only for one query or commit."""
    with suppress(FileNotFoundError):
        made, give_up = lock.stat().st_mtime_ns, time.monotonic() + _STALE_SECONDS
        while lock.stat().st_mtime_ns == made and time.monotonic() < give_up:
            time.sleep(0.05)
        if lock.stat().st_mtime_ns == made:
            lock.rmdir()


def _uri_of(file: PurePath) -> str:
    r"""SQLite takes no host, so \\server\share becomes part of the path."""
    parts = urlsplit((file.absolute() if isinstance(file, Path) else file).as_uri())
    return f"file://{parts.netloc and '//'}{parts.netloc}{parts.path}"


def _opened(address: str, file: Path, create: bool) -> sqlite3.Connection:
    connection = sqlite3.connect(address, uri=True, timeout=_BUSY_SECONDS)
    try:
        if create and _is_empty(connection):
            connection.executescript(_VERSION_1)
        _require_format(connection, file)
        if create and version_of(connection) == 1:
            connection.executescript(_TO_VERSION_2)
    except BaseException:
        connection.close()
        raise
    return connection


def version_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def no_runs_yet(folder: Path) -> InputError:
    return InputError(f"there is no study in {folder}", "give the --output folder of `heurx study run`")


@contextmanager
def explained(file: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.OperationalError, OSError) as error:
        locked = getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY"
        raise StoreError(
            f"cannot use the store {file}: {error}; the runs that it holds are safe",
            "close any program that has it open, and give the same command again"
            if locked
            else "see that the disk is not full and the folder is writable, then give the same command again",
        ) from None
    except sqlite3.ProgrammingError:
        raise
    except sqlite3.DatabaseError as error:
        raise damaged(file, error) from None


def damaged(file: Path, error: Exception) -> StoreError:
    return StoreError(f"{file} is damaged, or is no store: {error}", "restore a copy, or use another folder")


def _is_empty(connection: sqlite3.Connection) -> bool:
    return connection.execute("SELECT 1 FROM sqlite_master").fetchone() is None


def _require_format(connection: sqlite3.Connection, file: Path) -> None:
    if _is_empty(connection):
        raise no_runs_yet(file.parent)
    if connection.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
        raise StoreError(f"{file} is a database of another program", "use another folder")
    if not 1 <= (version := version_of(connection)) <= FORMAT_VERSION:
        raise StoreError(
            f"{file} has format version {version}, and this heurx reads up to {FORMAT_VERSION}",
            "upgrade heurx-study",
        )
