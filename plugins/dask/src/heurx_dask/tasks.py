"""What runs on a Dask worker."""

# mypy: allow-untyped-calls

from pathlib import Path, PureWindowsPath

import attrs
from distributed import get_client, get_worker

from heurx.errors import HeurxError
from heurx.files import write_atomically
from heurx_study import Job, Outcome, Runners, WorkerError

# One for the worker's life: its processes keep what they have compiled, and end when the worker does.
_RUNNERS = Runners()


def perform(job: Job, file: list[str] | None) -> Outcome | WorkerError:
    """`file` says where the scheduler keeps the instance, and ends with its digest.

    An error is returned, since Dask would log a raised one as if the worker were at fault.
    """
    worker = get_worker()
    try:
        if file is not None:
            # Problems go by a file's name and suffix, so the copy has the same. Either slash ends a folder.
            copy = Path(worker.local_directory, "heurx", file[-1], PureWindowsPath(job.source).name)
            if not copy.exists():
                write_atomically(copy, get_client().get_metadata(file))
            job = attrs.evolve(job, local_copy=str(copy))
        return _RUNNERS.perform(job)
    except HeurxError as error:
        return WorkerError(f"{worker.address}: {error}")
