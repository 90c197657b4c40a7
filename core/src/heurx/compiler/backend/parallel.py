"""Runs LLVM on spare cores while numba goes on reading functions. llvmlite lets in one thread at a time."""

import os
import pickle
import queue
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

import llvmlite

from heurx.compiler.backend import optimiser
from heurx.compiler.overhead import overhead

_MOST_PROCESSES = 3
_REPORT_EVERY = 0.1
_START = "import runpy, sys; sys.path.append(sys.argv[1]); runpy.run_path(sys.argv[2], run_name='__main__')"


class Job:
    """One object file, which is made by whoever claims it first."""

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments
        self.answer: optimiser.ObjectFile | None = None
        self.claim, self.released = threading.Lock(), threading.Event()

    def do_unless_claimed(self) -> None:
        if self.claim.acquire(blocking=False):
            self.answer = optimiser.object_file(*self.arguments)
            self.released.set()

    def result(self) -> optimiser.ObjectFile:
        self.do_unless_claimed()
        while not self.released.wait(_REPORT_EVERY):
            overhead.report_progress()
        # If a process failed, trying here gives the answer or the real error.
        self.answer = self.answer or optimiser.object_file(*self.arguments)
        return self.answer


class Processes:
    """They start with the first job that is offered. Any job that they do not take is left to its owner."""

    def __init__(self) -> None:
        self._jobs: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
        self._running: list[tuple[subprocess.Popen[bytes], threading.Thread]] = []
        self._wanted = 0 if hasattr(sys, "frozen") else min(_cores() - 1, _MOST_PROCESSES)

    def offer(self, job: Job) -> None:
        self._jobs.put(job)
        if len(self._running) < self._wanted:
            with suppress(OSError):
                self._start()

    def close(self) -> None:
        for process, _ in self._running:
            process.kill()
            self._jobs.put(None)
        for _, thread in self._running:
            thread.join()

    def _start(self) -> None:
        paths = str(Path(llvmlite.__file__).parents[1]), optimiser.__file__
        process = subprocess.Popen(
            [sys.executable, "-I", "-S", *["-B"] * sys.dont_write_bytecode, "-c", _START, *paths],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        thread = threading.Thread(target=self._feed, args=(process,), name="heurx optimiser", daemon=True)
        thread.start()
        self._running.append((process, thread))

    def _feed(self, process: Any) -> None:
        with suppress(OSError, EOFError, pickle.UnpicklingError), process:
            pickle.load(process.stdout)
            while job := self._jobs.get():
                if job.claim.acquire(blocking=False):
                    try:
                        process.stdin.write(pickle.dumps(job.arguments))
                        process.stdin.flush()
                        job.answer = pickle.load(process.stdout)
                    finally:
                        job.released.set()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
