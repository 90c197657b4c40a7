"""What is asked of an executor."""

from collections.abc import Mapping
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any, Protocol

import attrs

from heurx.errors import HeurxError

if TYPE_CHECKING:
    from heurx_study.solvers.solver import Solver
    from heurx_study.store.packing import Outcome


class WorkerError(HeurxError):
    """A worker cannot serve the study, as its code or data differ. No run is blamed for that."""


@attrs.frozen(kw_only=True)
class Job:
    """One run. `source` is a generator, or with `is_file` a path where the study was started.

    `local_copy` is for an executor to set, where a worker reads that file from another path. An `exclusive`
    job needs a core to itself.
    """

    setup: int
    seed: int
    problem: str
    source: str
    is_file: bool
    checksum: str
    roles: Mapping[str, str]
    options: Mapping[str, Any]
    budget: Mapping[str, Any]
    code: Mapping[str, str]
    timeout: float | None
    exclusive: bool
    local_copy: str | None = None
    solver: "Solver | None" = None


@attrs.frozen(kw_only=True)
class Resources:
    """What the user offers a study. `timed` says that each run needs a core to itself."""

    workers: int | None
    scheduler: str | None
    timed: bool
    code: Mapping[str, str]


class Executor(Protocol):
    """Made from `Resources`, once a study has a run to make."""

    def describe(self) -> str:
        """A few words for the record, such as "2 local processes"."""

    def capacity(self) -> int:
        """How many jobs to keep submitted, so that no worker waits."""

    def submit(self, job: Job) -> "Future[Outcome]":
        """Pass the job to a `Runners` somewhere. An exception in the future stops the study."""

    def close(self) -> None:
        """Drop the jobs that are left, and let go of the workers."""
