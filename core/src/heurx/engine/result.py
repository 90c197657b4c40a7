"""What a run returns, and the run file that stores it."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import attrs
import numpy as np

from heurx.engine.notebook import table_of
from heurx.errors import InputError, PluginError
from heurx.files import read_text, write_atomically
from heurx.plugins import installed

FORMAT, FORMAT_VERSION = "heurx-run", 1
_STORED_ONLY = ("trace", "replay")


@attrs.frozen
class Gap:
    """The reference value, its kind, and by how many percent the objective is worse."""

    value: float
    kind: str
    gap: float | None


@attrs.frozen
class Seconds:
    """`total` is all the rest, `compile` included. `to_best` counts from the start of loading."""

    compile: float
    load: float
    construct: float
    search: float
    to_best: float
    total: float


@attrs.frozen(kw_only=True)
class Result:
    objective: float
    sense: str
    feasible: bool
    solution: Any = attrs.field(repr=False)
    reference: Gap | None
    metrics: Mapping[str, Any]
    seed: int
    iterations: int
    evaluations: int
    stop_reason: str
    seconds: Seconds
    counts: Mapping[str, int] = attrs.field(factory=dict)
    steps: Sequence[Mapping[str, Any]] = attrs.field(factory=list, repr=False)
    composition: Mapping[str, Any] = attrs.field(repr=False)
    environment: Mapping[str, Any] = attrs.field(repr=False)
    trace: Mapping[str, list[Any]] = attrs.field(repr=False)
    replay: Mapping[str, Any] = attrs.field(repr=False)
    _argument: Any = attrs.field(default=None, repr=False, eq=False)

    @property
    def x(self) -> Any:
        """The solution as a cost function takes it. After `load`, there is only plain data."""
        if self._argument is not None:
            return self._argument
        flat = isinstance(self.solution, list) and all(type(value) in (int, float) for value in self.solution)
        return np.array(self.solution) if flat else self.solution

    def plot(self) -> Any:
        """A matplotlib figure of the run's course."""
        if not installed().has("heurx_plots", "figure"):
            raise PluginError(
                "plot needs the distribution heurx-report", "install ./plugins/report from heurx's source"
            )
        return installed().find("heurx_plots", "figure").load()(self)

    def _repr_html_(self) -> str:
        return table_of(self)

    def to_dict(self, stored: bool = False) -> dict[str, Any]:
        """What `--json` prints, or with `stored` what a run file holds."""
        fields = attrs.asdict(self, recurse=False, filter=lambda f, _: stored or f.name not in _STORED_ONLY)
        if not self.steps:
            del fields["steps"]
        del fields["_argument"]
        fields["seconds"] = attrs.asdict(self.seconds)
        fields["reference"] = self.reference and attrs.asdict(self.reference)
        return {"format": FORMAT, "format_version": FORMAT_VERSION, **fields} if stored else fields

    def to_json(self, stored: bool = False) -> str:
        return as_json(self.to_dict(stored))

    def save(self, path: str | os.PathLike[str]) -> None:
        write_atomically(Path(path), self.to_json(stored=True) + "\n")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        text = read_text(Path(path))
        try:
            stored = json.loads(text)
        except json.JSONDecodeError as error:
            raise InputError(f"{path}, line {error.lineno}: {error.msg}", _NOT_A_RUN) from None
        except (ValueError, RecursionError):
            raise InputError(f"{path} is nested too deeply, or has an endless number", _NOT_A_RUN) from None
        return cls.from_dict(stored, str(path))

    @classmethod
    def from_dict(cls, stored: Any, source: str = "the run") -> Self:
        if not isinstance(stored, dict) or stored.get("format") != FORMAT:
            raise InputError(f"{source} is not a heurx run file", _NOT_A_RUN)
        if (version := stored.get("format_version")) != FORMAT_VERSION:
            raise InputError(
                f"{source} has format version {version!r}, and this heurx reads up to {FORMAT_VERSION}",
                "upgrade heurx",
            )
        stored = {"steps": []} | stored
        try:
            fields = {
                field.name: stored[field.name] for field in attrs.fields(cls) if field.name != "_argument"
            }
            fields["seconds"] = Seconds(**stored["seconds"])
            fields["reference"] = stored["reference"] and Gap(**stored["reference"])
        except (KeyError, TypeError) as error:
            raise InputError(f"{source} is damaged: {error!r}", _NOT_A_RUN) from None
        if type(fields["seed"]) is not int or fields["seed"] < 0:
            raise InputError(f"{source} is damaged: its seed is {fields['seed']!r}", _NOT_A_RUN)
        return cls(**fields)


def as_json(value: Any) -> str:
    return json.dumps(value, default=lambda array: array.tolist())


_NOT_A_RUN = "give a file that `heurx compose --output` wrote"
