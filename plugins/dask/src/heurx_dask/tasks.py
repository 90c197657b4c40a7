"""What runs on a Dask worker."""

import hashlib
from pathlib import Path

import attrs
from distributed import get_worker

from heurx.errors import HeurxError
from heurx.files import write_atomically
from heurx_study import Job, Outcome, Runners, WorkerError

# One for the worker's life: its processes keep what they have compiled, and end when the worker does.
_RUNNERS = Runners()


def keep(content: bytes) -> tuple[str, bytes]:
    """A file's digest and content. Unlike scattered data, a task's result survives the loss of its worker."""
    return hashlib.sha256(content).hexdigest(), content


def perform(job: Job, file: tuple[str, bytes] | None) -> Outcome | WorkerError:
    """An error is returned, since Dask would log a raised one as if the worker were at fault."""
    worker = get_worker()
    try:
        if file is not None:
            digest, content = file
            # Problems go by a file's name and suffix, so the copy has the same.
            copy = Path(worker.local_directory, "heurx", digest, job.source.replace("\\", "/").split("/")[-1])
            if not copy.exists():
                write_atomically(copy, content)
            job = attrs.evolve(job, local_copy=str(copy))
        return _RUNNERS.perform(job)
    except HeurxError as error:
        return WorkerError(f"{worker.address}: {error}")
