"""Connects to a cluster, and checks its workers."""

# mypy: allow-untyped-calls

import logging
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from distributed import Client

from heurx.errors import InputError
from heurx_study import WorkerError, installed_code, require_same_code

_CONNECT_SECONDS = 15
_NOISY = ("distributed", "distributed.client", "tornado.application")
_OWN = ("heurx-study", "heurx-dask")


@contextmanager
def without_logs() -> Iterator[None]:
    """Dask's client logs pages of tracebacks about a lost scheduler, of which the study says enough."""
    loggers = [logging.getLogger(name) for name in _NOISY]
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)


def connect(scheduler: str | None) -> Client:
    """`scheduler` is an address, or the file that `dask scheduler --scheduler-file` wrote."""
    if not scheduler:
        raise InputError("the dask executor has no scheduler", "add --scheduler tcp://HOST:8786")
    is_file = Path(scheduler).is_file()
    if not is_file and ":" not in scheduler:
        fix = "give an address such as tcp://HOST:8786, or an existing scheduler file"
        raise InputError(f"the scheduler {scheduler!r} has no port, and is no file", fix)
    try:
        place = {"scheduler_file" if is_file else "address": scheduler}
        return Client(**place, timeout=_CONNECT_SECONDS, set_as_default=False, name="heurx")
    except (OSError, ValueError, KeyError, TypeError, RuntimeError) as error:
        fix = "start it with `dask scheduler`, and give the address that it prints"
        raise InputError(f"cannot reach the Dask scheduler {scheduler}: {error}", fix) from None


def threads_of(client: Client) -> int:
    try:
        return int(sum(client.nthreads().values()))
    except (OSError, AttributeError):
        # The scheduler is gone, which the runs that wait for it are about to report.
        return 0


def require_fit_workers(client: Client, needed: Mapping[str, str]) -> None:
    """Workers that join later are checked by each run that they get."""
    if not threads_of(client):
        warnings.warn("the cluster has no worker yet; the study waits for one", stacklevel=1)
        return
    here = installed_code()
    for address, there in client.run(installed_code, on_error="return").items():
        if isinstance(there, OSError):
            continue
        if isinstance(there, BaseException):
            raise WorkerError(f"the worker {address} cannot use heurx: {there}", "install heurx there")
        other_versions = [n for n in here.keys() & there.keys() if here[n].split()[0] != there[n].split()[0]]
        wanted = {name: here[name] for name in (*_OWN, *sorted(other_versions))}
        # A problem's own file is no plugin; each run checks it.
        plugins = {name: code for name, code in needed.items() if name in here}
        require_same_code({**wanted, **plugins}, there, f"the worker {address}")
