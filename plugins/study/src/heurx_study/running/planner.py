"""Checks each variant on each instance, and says which stored runs would be the very same."""

import hashlib
import itertools
import json
import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from heurx import Budget, Composition
from heurx.plugins import Registered, installed
from heurx_study.design.model import Design
from heurx_study.design.values import within
from heurx_study.execution.code import installed_code, own_code
from heurx_study.execution.identity import stable_part
from heurx_study.execution.jobs import Job
from heurx_study.execution.loading import composed
from heurx_study.limits import MAX_RUNS, require_at_most
from heurx_study.running.instances import Instances
from heurx_study.store.blocks import Block, Cell
from heurx_study.store.reader import stored_setups
from heurx_study.store.records import Phase, Variant


class Planner:
    """A setup is a request (the data and the settings) together with the code that would serve it.

    The setups of earlier launches in `folder` need no second check.
    """

    def __init__(self, design: Design, folder: str | os.PathLike[str] | None) -> None:
        self.design, self.folder, self.instances = design, folder, Instances(design)
        # Loading the instances shows which of the user's files the problem imports.
        self._own = own_code(design.problem)
        self.code = installed_code() | self._own
        self.new_setups: list[tuple[int, str, str]] = []
        self.used: dict[str, str] = {}
        self._known: dict[str, tuple[int, Mapping[str, str]]] = {}
        self._jobs: dict[int, partial[Job]] = {}
        self._built: set[str] = set()
        self.timed = design.timed
        by_code = defaultdict(list)
        for setup, request, code in stored_setups(folder):
            by_code[code].append((request, setup))
        for text, setups in by_code.items():
            code = json.loads(text)
            if self._own.items() <= code.items() <= self.code.items():
                self._known |= {request: (setup, code) for request, setup in setups}

    def block(
        self, phase: Phase, instances: Sequence[str], variants: Sequence[Variant], offsets: Sequence[int]
    ) -> Block:
        require_at_most(MAX_RUNS, len(instances) * len(variants) * len(offsets), "runs")
        usual = {variant.name: self._settings(variant) for variant in variants}
        cells = []
        for name, variant in itertools.product(instances, variants):
            fitted = self.fitted(name, variant)
            settings = usual[variant.name] if fitted is variant else self._settings(fitted)
            cells.append(self._cell(name, fitted, settings))
        return Block(phase, variants, cells, offsets)

    def fitted(self, instance: str, variant: Variant) -> Variant:
        """What a variant means on an instance. A subclass may scale its levels."""
        return variant

    def job(self, setup: int, seed: int) -> Job:
        return self._jobs[setup](seed=seed)

    def composition(self, instance: str, variant: Variant) -> Composition:
        source = self.instances.sources[instance]
        options = {**variant.options, **source.options}
        return composed(self.instances.load(source, options), variant.roles, options)

    def _settings(self, variant: Variant) -> str:
        # What `auto` stands for depends on which searches are installed.
        searches = installed().entries("heurx_searches") if variant.roles.get("search") == "auto" else []
        parts = variant.roles, variant.options, variant.budget, sorted(s.entry.name for s in searches)
        solver = self.design.solvers.get(variant.roles.get("solver", ""))
        return json.dumps([Path(self.design.problem).name, *parts, solver and solver.digest], sort_keys=True)

    def _cell(self, instance: str, variant: Variant, settings: str) -> Cell:
        source = self.instances.sources[instance]
        options = {**variant.options, **source.options}
        with within(f"{variant.name} on {instance}"):
            checksum = self.instances.checksum(source, options)
            request = _digest(checksum, settings, source.options).hex()[:32]
            if request not in self._known:
                self._add_setup(request, self._code_of(instance, variant, settings))
        setup, code = self._known[request]
        self.used.update(code)
        self._jobs[setup] = partial(
            Job,
            setup=setup,
            problem=self.design.problem,
            source=source.location,
            is_file=source.is_file,
            checksum=checksum,
            roles=variant.roles,
            options=options,
            budget=variant.budget,
            code=code,
            timeout=self.design.general.timeout,
            exclusive=self.timed,
            solver=self.design.solvers.get(variant.roles.get("solver", "")),
        )
        # Variants share their seeds, so that a comparison is paired; instances do not.
        first_seed = int.from_bytes(_digest(stable_part(checksum), self.design.general.seed)[:4]) >> 1
        return Cell(instance, variant.name, setup, first_seed if self.design.derives_seeds else 0)

    def _add_setup(self, request: str, code: Mapping[str, str]) -> None:
        text = json.dumps(code, sort_keys=True)
        setup = int.from_bytes(_digest(request, text)[:8], signed=True)
        self._known[request] = setup, code
        self.new_setups.append((setup, request, text))

    def _code_of(self, instance: str, variant: Variant, settings: str) -> dict[str, str]:
        """The distributions that a run would use, which takes planning it."""
        registry = installed()
        used = [] if self._own else [registry.find("heurx_problems", self.design.problem)]
        if variant.origin == "solver":
            self.design.solvers[variant.roles["solver"]].values(variant.options, variant.budget)
        else:
            used += self._components(instance, variant, settings)
        names = "heurx", *self._own, *(found.plugin.distribution for found in used)
        return {name: self.code[name] for name in names}

    def _components(self, instance: str, variant: Variant, settings: str) -> list[Registered]:
        composition, registry, used = self.composition(instance, variant), installed(), []
        budget = Budget(**variant.budget)
        if settings not in self._built:
            # Building costs far more than planning, and what it refuses seldom depends on the instance.
            composition.validate(budget)
            self._built.add(settings)
        search, fits = composition.search, composition.loaded.fits
        for stage in (
            composition.plan(budget) if search == "auto" else composition.planner().plan(search, budget)
        ):
            for role, choices in stage.roles.items():
                # A problem's own component needs no entry, and counts as the problem's code.
                hook = registry.roles[role].hook
                used += [
                    registry.find(hook, c.name, fits) for c in choices if registry.has(hook, c.name, fits)
                ]
        return used


def _digest(*parts: object) -> bytes:
    return hashlib.sha256(repr(parts).encode()).digest()
