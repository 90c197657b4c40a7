"""A worker process: jobs come in on standard input, and outcomes and pulses go out on standard output."""

import contextlib
import faulthandler
import os
import pickle
import sys
import threading
import time

from heurx import overhead
from heurx_study.execution.job_runner import JobRunner
from heurx_study.execution.jobs import WorkerError
from heurx_study.execution.watch import PULSE_SECONDS, Pulse
from heurx_study.solvers.calling import end_descendants


class _Worker:
    def __init__(self) -> None:
        # A component that prints or reads must not get at the pipes.
        self._inbox, self._outbox = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(2, 1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self._sending = threading.Lock()
        self._busy = threading.Event()
        self._runner = JobRunner()

    def serve(self) -> None:
        threading.Thread(target=overhead.shared(self._beat), daemon=True).start()
        self._send(Pulse(overhead=False, evaluations=0))
        while self._inbox.peek(1):
            job = pickle.load(self._inbox)
            self._busy.set()
            try:
                self._send(self._runner.perform(job))
            except WorkerError as error:
                self._send(error)
            self._busy.clear()

    def _beat(self) -> None:
        while self._busy.wait():
            time.sleep(PULSE_SECONDS)
            self._send(Pulse(overhead.running, self._runner.evaluations))

    def _send(self, message: object) -> None:
        with self._sending:
            try:
                self._outbox.write(pickle.dumps(message))
                self._outbox.flush()
            except OSError:
                # The study is gone, perhaps killed, and its run must not hold a core.
                end_descendants(os.getpid())
                os._exit(1)


if __name__ == "__main__":
    # The study's own path got this process going, and would mislead a solver that has another Python.
    os.environ["PYTHONPATH"] = sys.argv[1]
    faulthandler.enable(sys.stderr)
    with contextlib.suppress(KeyboardInterrupt):
        _Worker().serve()
