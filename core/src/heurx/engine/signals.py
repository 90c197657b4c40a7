"""What signals do to a run: Ctrl-C asks it to stop, and a hang-up stops it with an exception."""

import os
import select
import signal
import socket
import sys
import threading
from contextlib import ExitStack, suppress
from time import monotonic
from typing import Any, Self

from heurx.compiler import overhead
from heurx.errors import Hangup

_HANGUP = getattr(signal, "SIGHUP", None)
# Seconds that compiled code gets to answer a second signal, and a first one that is not Ctrl-C.
_AFTER_A_SECOND, _AFTER_THE_FIRST = 1.0, 30.0
_COMPILED_CALL = os.path.dirname(sys.modules[type(overhead).__module__].__file__ or "")  # noqa: PTH120


class Signals:
    """While it is entered on the main thread, it takes Ctrl-C, any signal that acts like it, and SIGHUP.

    SIGTERM is left alone, so it ends a program as it would without heurx. A second signal raises at once,
    and so does one that comes while compiling.
    """

    def __init__(self) -> None:
        self.received: list[int] = []
        self._process, self._undo = os.getpid(), ExitStack()
        self._reader, self._writer = socket.socketpair()
        self._taken: list[int] = []
        self._earlier_wakeup, self._seen, self._give_up_at = -1, 0, float("inf")

    def __enter__(self) -> Self:
        self._undo.enter_context(self._reader)
        self._undo.enter_context(self._writer).setblocking(False)
        if threading.current_thread() is threading.main_thread():
            self._taken = [number for number in (signal.SIGINT, signal.SIGTERM, _HANGUP) if _is_ours(number)]  # type: ignore[misc]
            for number in self._taken:
                self._undo.callback(signal.signal, number, signal.signal(number, self._handle))
            self._earlier_wakeup = signal.set_wakeup_fd(self._writer.fileno(), warn_on_full_buffer=False)
            self._undo.callback(signal.set_wakeup_fd, self._earlier_wakeup)
        return self

    def __exit__(self, *_: object) -> None:
        self._undo.close()

    def raise_any_hangup(self) -> None:
        if _HANGUP in self.received:
            raise Hangup("the terminal hung up (SIGHUP)")

    def watch(self, seconds: float) -> None:
        """On another thread: wait, and end the process if compiled code keeps a signal from its handler."""
        if select.select([self._reader], [], [], seconds)[0]:
            for number in filter(None, self._reader.recv(64)):
                self._note(number)
        if monotonic() > self._give_up_at and len(self.received) < self._seen and _main_is_in_compiled_code():
            os.write(2, b"heurx: compiled code does not answer, as in an endless loop; ending the process\n")
            os._exit(128 + signal.SIGINT)

    def wake(self) -> None:
        """Make `watch` return now."""
        self._writer.send(b"\0")

    def _note(self, number: int) -> None:
        # An event loop may be waiting for the same news.
        with suppress(OSError):
            os.write(self._earlier_wakeup, bytes([number]))
        self._seen += number in self._taken
        if number in self._taken and (self._seen > 1 or number != signal.SIGINT):
            self._give_up_at = monotonic() + (_AFTER_A_SECOND if self._seen > 1 else _AFTER_THE_FIRST)

    def _handle(self, number: int, frame: Any) -> None:
        self.received.append(number)
        # A process that the cost function has forked has no run to stop.
        if os.getpid() != self._process and number != signal.SIGINT:
            os._exit(128 + number)
        if len(self.received) > 1 or overhead.running or os.getpid() != self._process:
            self.raise_any_hangup()
            raise KeyboardInterrupt


def _is_ours(number: int | None) -> bool:
    if number is None or (handler := signal.getsignal(number)) is None:
        return False
    untouched_hangup = number == _HANGUP and handler == signal.SIG_DFL
    return number == signal.SIGINT or handler is signal.default_int_handler or untouched_hangup


def _main_is_in_compiled_code() -> bool:
    frame = sys._current_frames()[threading.main_thread().ident or 0]
    return frame.f_code.co_filename.startswith(_COMPILED_CALL)
