"""The runs of one phase of a study, as columns."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from heurx_report.analysis.trace import Floats, Indices, Mask
from heurx_study import InstanceRecord, RunRecord, Variant

_TOLERANCE = 1e-9


class Runs:
    """Arrays have a value per run, or NaN. Matrices have a row per instance and a column per variant."""

    def __init__(
        self,
        records: Sequence[RunRecord],
        instances: Mapping[str, InstanceRecord],
        variants: Mapping[str, Variant],
    ) -> None:
        self.records = records
        names, self.instance = _coded([run.instance for run in records])
        self.instances = [instances[name] for name in names]
        self.names, self.variant = _coded([run.variant for run in records])
        self.variants = [variants[name] for name in self.names]
        self.maximize = any(instance.sense == "maximize" for instance in self.instances)
        self.cell = self.instance * len(self.variants) + self.variant
        self.done: Mask = np.array([run.status == "done" for run in records], bool)
        feasible = np.array([bool(run.feasible) for run in records], bool)
        self.usable: Mask = feasible & np.isfinite(objective := self.column("objective"))
        self.objective = np.where(self.usable, objective, np.nan)

    def column(self, field: str) -> Floats:
        index = RunRecord._fields.index(field)
        return np.array([run[index] for run in self.records], np.float64)

    @property
    def direction(self) -> int:
        return -1 if self.maximize else 1

    @cached_property
    def has_results(self) -> Mask:
        """For each variant."""
        return np.bincount(self.variant[self.usable], minlength=len(self.variants)) > 0

    @cached_property
    def references(self) -> Floats:
        """Of each instance, if its runs agree on one. It is they who work out a bound."""
        given = self.column("reference")
        least = self._least_by_instance(given)
        return np.where(least == -self._least_by_instance(-given), least, np.nan)

    @cached_property
    def best_found(self) -> Floats:
        return self.direction * self._least_by_instance(self.direction * self.objective)

    @cached_property
    def bases(self) -> Floats:
        """What each instance's gaps are measured from."""
        return np.where(np.isnan(self.references), self.best_found, self.references)

    @cached_property
    def relative(self) -> bool:
        """There is no percentage of zero, so one such instance makes all gaps plain differences."""
        return not (np.abs(self.bases) < 1e-100).any()

    @cached_property
    def gaps(self) -> Floats:
        return self.gaps_of(self.objective, self.instance)

    @property
    def gap_label(self) -> str:
        return "Gap (%)" if self.relative else "Gap"

    def gaps_of(self, objectives: Floats, instance: Indices | int) -> Floats:
        base = self.bases[instance]
        shortfall = self.direction * (objectives - base)
        shortfall = np.where(np.abs(shortfall) <= _TOLERANCE * np.abs(base), 0.0, shortfall)
        return 100 * shortfall / np.abs(base) if self.relative else shortfall

    def totals(self, values: Floats | Mask) -> Floats:
        shape = len(self.instances), len(self.variants)
        known = np.where(np.isnan(values), 0.0, values)
        return np.asarray(np.bincount(self.cell, known, shape[0] * shape[1]), np.float64).reshape(shape)

    def means(self, values: Floats) -> Floats:
        """Over seeds."""
        return quotient(self.totals(values), self.totals(~np.isnan(values)))

    def deviations(self, values: Floats) -> Floats:
        """The sample standard deviation over seeds."""
        squares = self.totals(np.square(values - self.means(values).ravel()[self.cell]))
        return np.sqrt(quotient(squares, self.totals(~np.isnan(values)) - 1))

    def extremes(self, values: Floats) -> tuple[Floats, Floats]:
        least, most = np.full((2, len(self.instances), len(self.variants)), np.nan)
        np.fmin.at(least.ravel(), self.cell, values)
        np.fmax.at(most.ravel(), self.cell, values)
        return least, most

    def mean_by_variant(self, values: Floats) -> Floats:
        """Over seeds and then over instances, so that each instance weighs the same."""
        return mean_of(self.means(values))

    def common_ground(self, values: Floats) -> tuple[Indices, Indices]:
        """The variants that have values, and the instances where all do; elsewhere, failing would pay."""
        present = self.totals(~np.isnan(values)) > 0
        variants = np.flatnonzero(present.any(axis=0))
        return variants, np.flatnonzero(present[:, variants].all(axis=1))

    @cached_property
    def rows_by_variant(self) -> list[Indices]:
        return _grouped(self.variant)

    @cached_property
    def rows_by_instance(self) -> list[Indices]:
        return _grouped(self.instance)

    def _least_by_instance(self, values: Floats) -> Floats:
        least = np.full(len(self.instances), np.nan)
        np.fmin.at(least, self.instance, values)
        return least


def quotient(above: Floats, below: Floats) -> Floats:
    """NaN unless `below` is positive."""
    return np.asarray(np.divide(above, below, out=np.full(np.shape(above), np.nan), where=below > 0))


def mean_of(matrix: Floats, axis: int = 0) -> Floats:
    """Of the values that exist."""
    return quotient(np.nansum(matrix, axis), np.sum(~np.isnan(matrix), axis))


def known(values: Floats) -> Floats:
    return values[~np.isnan(values)]


def summarised(values: Floats, summary: Callable[[Floats], Any]) -> float:
    """The summary of the values that exist, or NaN."""
    return float(summary(existing)) if (existing := known(values)).size else np.nan


def _coded(names: list[str]) -> tuple[list[str], Indices]:
    codes = {name: code for code, name in enumerate(dict.fromkeys(names))}
    return list(codes), np.array([codes[name] for name in names], np.intp)


def _grouped(codes: Indices) -> list[Indices]:
    return np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes)))[:-1]
