"""Results as the store keeps them. Workers do the packing, so that it is spread over their cores."""

import json
import zlib
from collections.abc import Mapping
from typing import Any

import attrs
import numpy as np
from numpy.typing import NDArray

from heurx import Result
from heurx_study.store.records import Status

Trace = dict[str, NDArray[np.float64]]

_TRACE_COLUMNS = ("seconds", "iterations", "evaluations", "current", "best")
_COUNTS = ("iterations", "evaluations")
_NEAR = 0.05
_FASTEST = 1


@attrs.frozen
class Outcome:
    """How one run ended. `measures` has fields of a `RunRecord`; the rest is empty unless it is done."""

    setup: int
    seed: int
    measures: Mapping[str, Any]
    metrics: str | None = None
    environment: str | None = None
    trace: bytes = b""
    result: bytes = b""


def failure(setup: int, seed: int, status: Status, error: str) -> Outcome:
    return Outcome(setup, seed, {"status": status, "error": error.encode(errors="backslashreplace").decode()})


def success(setup: int, result: Result) -> Outcome:
    stored, seconds, reference = result.to_dict(stored=True), result.seconds, result.reference
    trace = np.array([stored["trace"][name] for name in _TRACE_COLUMNS], dtype="<f8")
    del stored["trace"], stored["environment"]
    measures = {
        "status": "done",
        "objective": _storable(result.objective),
        "feasible": result.feasible,
        "reference": reference and _storable(reference.value),
        "gap": reference and reference.gap,
        "iterations": result.iterations,
        "evaluations": result.evaluations,
        "stop_reason": result.stop_reason,
        "seconds": seconds.total - seconds.compile,
        "seconds_compile": seconds.compile,
        "seconds_load": seconds.load,
        "seconds_construct": seconds.construct,
        "seconds_search": seconds.search,
        "seconds_to_best": seconds.to_best,
        "seconds_to_near_best": _seconds_to_near_best(trace[0], trace[-1], seconds.to_best),
    }
    single = {name: value for name, value in result.metrics.items() if value is None or np.isscalar(value)}
    packed = zlib.compress(trace.tobytes(), _FASTEST), pack(stored)
    return Outcome(setup, result.seed, measures, _json(single), _json(result.environment), *packed)


def pack(data: object) -> bytes:
    return zlib.compress(_json(data).encode(), _FASTEST)


def unpack(packed: bytes) -> Any:
    return json.loads(zlib.decompress(packed))


def unpack_trace(packed: bytes) -> Trace:
    columns = np.frombuffer(zlib.decompress(packed), dtype="<f8").reshape(len(_TRACE_COLUMNS), -1)
    return dict(zip(_TRACE_COLUMNS, columns, strict=True))


def unpack_result(packed: bytes, trace: Trace, environment: Mapping[str, Any]) -> Result:
    lists = {name: (c.astype(np.int64) if name in _COUNTS else c).tolist() for name, c in trace.items()}
    return Result.from_dict({**unpack(packed), "trace": lists, "environment": environment})


def _json(data: object) -> str:
    return json.dumps(data, separators=(",", ":"), default=lambda value: value.tolist())


def _storable(number: float) -> float:
    """SQLite's whole numbers have 64 bits."""
    return int(number) if isinstance(number, int | np.integer) and abs(number) < 2**63 else float(number)


def _seconds_to_near_best(seconds: NDArray[np.float64], best: NDArray[np.float64], to_best: float) -> float:
    if not len(best):
        return to_best
    return min(to_best, float(seconds[np.argmax(np.abs(best - best[-1]) <= _NEAR * abs(best[-1]))]))
