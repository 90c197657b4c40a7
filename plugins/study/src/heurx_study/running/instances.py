"""Loads a study's instances, and gives each a name of its own."""

import os
import warnings
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from heurx import Composition
from heurx.errors import InputError
from heurx_study.design.factors import in_words
from heurx_study.design.model import Design
from heurx_study.design.sources import Source
from heurx_study.design.values import within
from heurx_study.execution.identity import identity_of, stable_part, unknown_type_in
from heurx_study.execution.loading import forget_instances, load, problem_options
from heurx_study.store.records import InstanceRecord


class Instances:
    """Only facts are kept, so memory does not grow with the instances' data."""

    def __init__(self, design: Design) -> None:
        forget_instances()
        self._design = design
        self._checksums: dict[tuple[str, str], str] = {}
        self._last: Composition | None = None
        records = [self._record(source) for source in design.sources]
        names = _distinct_names([record.name for record in records], list(design.sources))
        self.sources = dict(zip(names, design.sources, strict=True))
        self.records = {name: attrs.evolve(r, name=name) for name, r in zip(names, records, strict=True)}
        if kinds := {unknown_type_in(record.checksum) for record in records} - {None}:
            warnings.warn(
                f"the problem uses a {' and a '.join(sorted(map(str, kinds)))}, whose data heurx cannot "
                "see, so each launch makes its runs anew; to resume, give the instance a checksum method",
                stacklevel=1,
            )

    def load(self, source: Source, options: Mapping[str, Any]) -> Composition:
        base, key = load(self._design.problem, source.location, options), self._key(source, options)
        if key not in self._checksums or base is not self._last:
            checksum, self._last = identity_of(base, source.location, source.is_file), base
            if stable_part(self._checksums.setdefault(key, checksum)) != stable_part(checksum):
                fix = "leave it as it is, seed any random data, and give the command again"
                raise InputError(f"{source.location or base.instance.name} changed while the study ran", fix)
        return base

    def checksum(self, source: Source, options: Mapping[str, Any]) -> str:
        if (key := self._key(source, options)) not in self._checksums:
            self.load(source, options)
        return self._checksums[key]

    def twins(self) -> dict[str, str]:
        """For each instance whose data an earlier one has too, the name of that one."""
        first: dict[str, str] = {}
        return {n: first[r.checksum] for n, r in self.records.items() if first.setdefault(r.checksum, n) != n}

    def _key(self, source: Source, options: Mapping[str, Any]) -> tuple[str, str]:
        return source.location, repr(problem_options(self._design.problem, options))

    def _record(self, source: Source) -> InstanceRecord:
        with within(self._design.path or "the study"):
            options = {**self._design.variants[0].options, **source.options}
            base = self.load(source, options)
        instance, reference = base.instance, base.instance.reference
        return InstanceRecord(
            name=str(instance.name).encode(errors="backslashreplace").decode(),
            source=source.location,
            group=source.group,
            checksum=self.checksum(source, options),
            size=int(instance.encoding.size),
            sense="maximize" if instance.maximize else "minimize",
            reference=np.array(reference.value).item() if reference else None,
            reference_kind=reference.kind if reference else None,
        )


def _distinct_names(names: list[str], sources: list[Source]) -> list[str]:
    """Where instances call themselves the same, their sources tell them apart."""
    counts = Counter(names)
    folders = [Path(source.location).parent for source in sources if source.is_file]
    # Folders on two drives have nothing in common.
    common = os.path.commonpath(folders) if len({folder.drive for folder in folders}) == 1 else None

    def in_full(source: Source) -> str:
        place = os.path.relpath(source.location, common) if source.is_file and common else source.location
        options = (f" {key.partition('.')[2]}={in_words(value)}" for key, value in source.options.items())
        return place + "".join(options)

    mixed = [name if counts[name] == 1 else in_full(s) for name, s in zip(names, sources, strict=True)]
    return mixed if len(set(mixed)) == len(mixed) else list(map(in_full, sources))
