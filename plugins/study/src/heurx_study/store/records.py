"""What a store says about a study, as plain values."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, TypeAlias

import attrs

Phase: TypeAlias = Literal["main", "tuning"]
"""Runs in the `tuning` phase choose configurations. Only those in the `main` phase judge them."""

Status: TypeAlias = Literal["done", "failed", "hung", "crashed", "pending"]


@attrs.frozen(kw_only=True)
class InstanceRecord:
    """`source` is an absolute path or a generator. `reference` is None unless known before any run."""

    name: str
    source: str
    group: str
    checksum: str
    size: int
    sense: Literal["minimize", "maximize"]
    reference: float | None
    reference_kind: str | None


@attrs.frozen(kw_only=True)
class Variant:
    """An algorithm at one level of each of its factors.

    `name` is unique in a study, such as `sa[cooling.rate=0.9]`, and `algorithm` is the name of its table.
    `roles` has the search, components and preset that the study chose, and `budget` the limits that are set.
    """

    name: str
    algorithm: str
    levels: Mapping[str, Any]
    roles: Mapping[str, str]
    options: Mapping[str, Any]
    budget: Mapping[str, Any]

    @property
    def origin(self) -> Literal["heurx", "solver", "imported"]:
        """Who makes the runs. In place of a search, `roles` may name a solver or an imported file."""
        return "solver" if "solver" in self.roles else "imported" if "imported" in self.roles else "heurx"


class RunRecord(NamedTuple):
    """One run without its bulk. Unless `status` is done, all that follows `error` is None.

    `variant` and `instance` are names. `seconds` leaves compilation out, and `seconds_to_near_best` is the
    time to come within 5% of the run's own best. `metrics` has the problem's single-valued ones.
    """

    instance: str
    variant: str
    phase: Phase
    seed: int
    id: int | None = None
    status: Status = "pending"
    error: str | None = None
    objective: float | None = None
    feasible: bool | None = None
    reference: float | None = None
    gap: float | None = None
    iterations: int | None = None
    evaluations: int | None = None
    stop_reason: str | None = None
    seconds: float | None = None
    seconds_compile: float | None = None
    seconds_load: float | None = None
    seconds_construct: float | None = None
    seconds_search: float | None = None
    seconds_to_best: float | None = None
    seconds_to_near_best: float | None = None
    metrics: Mapping[str, Any] | None = None
    environment: int | None = None


MEASURES = RunRecord._fields[RunRecord._fields.index("status") : RunRecord._fields.index("metrics")]
"""The fields of a run that are columns of the store, just as they are."""


@attrs.frozen(kw_only=True)
class Launch:
    """One start of a study. `text` is its file, and `code` has each distribution's version and digest.

    `solvers` has the command or function of each outside solver.
    """

    number: int
    started: str
    kind: Literal["study", "tuning", "course"]
    problem: str
    text: str
    path: str | None
    executor: str
    code: Mapping[str, str]
    solvers: Mapping[str, str] = attrs.field(factory=dict)
    solver_files: list[str] = attrs.field(factory=list)


@attrs.frozen
class Finding:
    """A conclusion in plain sentences, such as how a configuration was chosen, with a table or none.

    `curves` has the ids of runs whose costs are worth plotting together, by label.
    """

    title: str
    sentences: list[str]
    header: list[str] = attrs.field(factory=list)
    rows: list[list[str]] = attrs.field(factory=list)
    curves: dict[str, int] = attrs.field(factory=dict)
