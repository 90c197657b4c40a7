"""Stores of made-up runs, whose every measure is known beforehand."""

import itertools

import attrs
import numpy as np
import pytest

import heurx
from heurx.engine.result import Gap, Seconds
from heurx_report import Settings, report
from heurx_report.analysis.experiment import Experiment
from heurx_report.page.blocks import Table
from heurx_report.page.sections import sections_of
from heurx_study import Finding, InstanceRecord, Study, Variant, failure
from heurx_study.store.blocks import Block, Cell
from heurx_study.store.packing import success
from heurx_study.store.writer import Writer

AWKWARD = ["<script>alert(1)</script>", "=1+1", "$x$", '"><img src=missing.png>', "_a&b\x07", "東京 $\\bad{$"]


def made_up_run(best, *, seconds=1.0, seed=1, sense="minimize", reference=None, **fields):
    """`best` is the best cost at evenly spaced moments, or a number that it reaches from twice as high."""
    best = np.linspace(2 * best, best, 11) if np.isscalar(best) else np.array(best, float)
    steps = np.arange(len(best))
    times = seconds * (steps + 1) / len(best)
    trace = {
        "seconds": times,
        "iterations": steps,
        "evaluations": 10 * steps + 1,
        "current": best,
        "best": best,
    }
    stage = {"share": 1, "search": [{"name": "sa", "weight": 1, "options": {"reheat_after": 7}}]}
    defaults = {
        "objective": float(best[-1]),
        "feasible": True,
        "solution": [],
        "reference": None if reference is None else Gap(reference, "best-known", None),
        "metrics": {},
        "iterations": int(steps[-1]),
        "evaluations": int(10 * steps[-1] + 1),
        "stop_reason": "max-evaluations",
        "seconds": Seconds(
            5, 0.01 * seconds, 0.04 * seconds, 0.9 * seconds, times[np.argmax(best == best[-1])], 5 + seconds
        ),
        "composition": {
            "problem": {"name": "toy", "options": {}},
            "instance": {"name": "toy"},
            "search": "sa",
            "stages": [stage],
        },
        "environment": {"processor": "Z80", "platform": "CP/M", "python": "3", "versions": {"numba": "0.1"}},
        "trace": {name: column.tolist() for name, column in trace.items()},
        "replay": {},
    }
    return heurx.Result(sense=sense, seed=seed, **defaults | fields)


def variant(name, algorithm=None, budget=None, **levels):
    budget = budget or {"max_evaluations": 1000}
    return Variant(
        name=name, algorithm=algorithm or name, levels=levels, roles={}, options=levels, budget=budget
    )


def write_store(folder, outcome, instances, variants, seeds=1, *, sizes=None, tuning=(), sense="minimize"):
    """`outcome(instance, variant, seed)`, by index, is a result, an error's text, or None if pending."""
    variants = [variant(v) if isinstance(v, str) else v for v in variants]
    records = [
        InstanceRecord(
            name=name,
            source=f"/home/someone/data/{index}.tsp",
            group=f"kind {index % 2}",
            checksum=f"c0ffee{index}",
            size=sizes[index] if sizes else 10 * (index + 1),
            sense=sense,
            reference=None,
            reference_kind="best-known",
        )
        for index, name in enumerate(instances)
    ]
    pairs = list(itertools.product(range(len(instances)), range(len(variants))))
    cells = [Cell(instances[i], variants[v].name, setup, 100) for setup, (i, v) in enumerate(pairs)]
    main, tuned = (
        Block(
            phase, variants, [c for c in cells if (c.instance in tuning) == (phase == "tuning")], range(seeds)
        )
        for phase in ("main", "tuning")
    )
    about = {
        "started": "today",
        "kind": "study",
        "problem": "toy",
        "executor": "one",
        "code": {"heurx": "0+abc"},
    }
    writer = Writer(folder)
    writer.begin(about | {"text": f"instances = {instances}", "path": "/home/someone/s.toml"}, records, main)
    if tuning:
        writer.add_block(tuned)
        writer.add_finding(
            Finding("The choice", ["It fell on <b>b</b>."], ["Setting"], [["b"]], {"first": 1})
        )
    for (setup, pair), seed in itertools.product(enumerate(pairs), range(seeds)):
        if isinstance(made := outcome(*pair, seed), str):
            writer.add_runs([failure(setup, 100 + seed, "failed", made)])
        elif made:
            writer.add_runs([success(setup, attrs.evolve(made, seed=100 + seed, sense=sense))])
    writer.close()
    return folder


class Outline:
    """A report's content, with nothing drawn."""

    def __init__(self, folder, **settings):
        with Study(folder) as study:
            self.experiment = Experiment(study, Settings(**settings))
            self.sections = sections_of(self.experiment)
        self.blocks = [block for blocks in self.sections.values() for block in blocks]

    def text(self, section):
        return " ".join(getattr(block, "text", "") for block in self.sections[section])

    def table(self, title):
        return next(block for block in self.blocks if isinstance(block, Table) and block.title == title)

    def row(self, title, *start):
        table = self.table(title)
        row = next(row for row in table.rows if tuple(row[: len(start)]) == start)
        return dict(zip(table.header, row, strict=True))

    def figure(self, name):
        return next(block for block in self.blocks if getattr(block, "name", "") == name).draw()


@pytest.fixture(name="run", scope="session")
def run_fixture():
    return made_up_run


@pytest.fixture(name="variant")
def variant_fixture():
    return variant


@pytest.fixture
def store(tmp_path):
    folders = (tmp_path / f"study{number}" for number in itertools.count())
    return lambda *args, **keywords: write_store(next(folders), *args, **keywords)


@pytest.fixture
def outline():
    return Outline


@pytest.fixture(scope="session")
def awkward():
    return AWKWARD


@pytest.fixture(scope="session")
def awkward_page(tmp_path_factory):
    """Twelve algorithms. Wherever a user's text is shown, it has markup, formulas or control characters."""

    def outcome(instance, algorithm, seed):
        if (instance, algorithm, seed) == (0, 0, 0):
            return "<script>alert(2)</script>"
        return made_up_run(100 + algorithm + seed + instance, metrics={"<i>": 1}, seconds=1 + instance)

    levels = [variant(f"f[{text}]", "<u>", **{"$k$": text}) for text in AWKWARD]
    folder = write_store(tmp_path_factory.mktemp("a <b> & c"), outcome, AWKWARD, [*AWKWARD, *levels], 2)
    return report(folder)
