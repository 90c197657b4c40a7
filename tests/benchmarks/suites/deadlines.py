"""How closely runs on plain Python functions keep their time limit."""

import threading
import time

import heurx
from harness import table

LIMIT = 2.0
SECONDS_A_CALL = [1e-6, 1e-4, 1e-3, 1e-2, 1e-1]


def overrun(seconds_a_call):
    """The wall time of a run that has nothing to compile, beyond the limit and in percent of it."""

    def cost(x):
        until = time.perf_counter() + seconds_a_call
        while time.perf_counter() < until:
            pass
        return float(x[0])

    began = time.perf_counter()
    heurx.minimize(cost, heurx.Bits(50), "sa", time_limit=LIMIT)
    return f"{100 * (time.perf_counter() - began - LIMIT) / LIMIT:+.1f}%"


def while_compiling(measure):
    done = threading.Event()

    def keep_compiling():
        while not done.is_set():
            heurx.helper(eval(f"lambda x: x * {time.time_ns()}"))(1.0)

    thread = threading.Thread(target=keep_compiling)
    thread.start()
    try:
        return measure()
    finally:
        done.set()
        thread.join()


def limits():
    overrun(SECONDS_A_CALL[0])
    rows = (
        (f"{1000 * seconds:g} ms", overrun(seconds), while_compiling(lambda s=seconds: overrun(s)))
        for seconds in SECONDS_A_CALL
    )
    table(
        f"Wall time beyond a limit of {LIMIT:g} s",
        ["A call takes", "Alone", "While another thread compiles"],
        rows,
    )


PARTS = {"limits": limits}
