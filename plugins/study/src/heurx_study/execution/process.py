"""One worker process, seen from outside."""

import contextlib
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from typing import IO, Any, cast

from heurx_study.execution.jobs import Job, WorkerError
from heurx_study.execution.watch import PULSE_SECONDS, Pulse, Watch
from heurx_study.solvers.calling import end_descendants
from heurx_study.store.packing import Outcome, failure

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_GONE = object()


class WorkerProcess:
    """Not made by multiprocessing, which would import the user's script again and fails inside Dask."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "heurx_study.execution.worker", os.environ.get("PYTHONPATH", "")],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **_ONE_THREAD, "PYTHONPATH": os.pathsep.join(sys.path)},
            # Ctrl-C is for the study, which then stops its workers.
            start_new_session=True,
        )
        self.pid, self._ready, self._stopped = self._process.pid, False, False
        self._outbox = cast("IO[bytes]", self._process.stdin)
        self._messages: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=self._listen, name="heurx listener", daemon=True).start()

    def await_start(self) -> None:
        self._ready = self._ready or self._messages.get() is not _GONE
        if not self._ready:
            raise WorkerError(f"a worker did not start: it {self._end()}", "see its message above")

    def perform(self, job: Job) -> Outcome:
        """Unless the run is done or has failed, the process is dead afterwards."""
        with contextlib.suppress(OSError, ValueError):
            self._outbox.write(pickle.dumps(job))
            self._outbox.flush()
        watch = Watch(job)
        while isinstance(message := self._next_message(), Pulse | None):
            if complaint := watch.complaint(message):
                self.stop()
                advice = "Fix: if it is only slow, set a longer timeout in the study file"
                return failure(job.setup, job.seed, "hung", f"the run was stopped, as {complaint}\n{advice}")
        if isinstance(message, Outcome):
            return message
        if isinstance(message, WorkerError):
            raise message
        return failure(job.setup, job.seed, "crashed", f"the run's worker {self._end()}")

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def stop(self) -> None:
        if self.is_alive():
            end_descendants(self.pid)
        if hasattr(os, "killpg") and not self._stopped:
            # The worker leads a group, which also has the orphans of a solver.
            with contextlib.suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)
        self._stopped = True
        self._process.kill()
        self._process.wait()
        with contextlib.suppress(OSError):
            self._outbox.close()

    def _next_message(self) -> Any:
        try:
            return self._messages.get(timeout=PULSE_SECONDS)
        except queue.Empty:
            return None

    def _listen(self) -> None:
        try:
            with cast("IO[bytes]", self._process.stdout) as pipe:
                while True:
                    self._messages.put(pickle.load(pipe))
        except (EOFError, pickle.UnpicklingError):
            pass
        finally:
            self._messages.put(_GONE)

    def _end(self) -> str:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        self.stop()
        code = self._process.returncode
        if code < 0:
            return f"was ended by signal {-code} ({signal.strsignal(-code)})"
        return f"exited with status {code}"
