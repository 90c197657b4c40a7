"""The two accounts that a result gives of its run: one for people to read, one to replay it from."""

import itertools
from collections import Counter
from collections.abc import Callable
from typing import Any

import attrs

from heurx.composition.loading import Loaded
from heurx.engine.plan import Stage, spelled
from heurx.engine.runner import Runner
from heurx.options import values_of


def describe(loaded: Loaded, runner: Runner) -> dict[str, Any]:
    """Every component, with the options that were in force."""
    instance, settings, scenes = loaded.instance, runner.settings, [team[0] for team in runner.scenes]
    stages = [{"share": s.stage.share, **_roles(s.stage, s.options_in_force)} for s in scenes]
    for scene, stage in zip(scenes, stages, strict=True):
        if not scene.has_built("construction"):
            del stage["construction"]
    methods = dict.fromkeys(scene.team.method for scene in scenes)
    return {
        "problem": {"name": loaded.name, "options": values_of(loaded.problem)},
        "instance": {
            "name": instance.name,
            "size": instance.encoding.size,
            "source": loaded.source,
            "checksum": loaded.checksum,
            "details": dict(instance.details()),
        },
        "search": spelled([(stage.name, stage.share) for stage in runner.stages]),
        "stages": stages,
        "budget": values_of(settings.budget),
        "workers": {
            "count": settings.workers,
            "method": "; ".join(methods) if settings.workers > 1 else None,
        },
    }


def counts(runner: Runner) -> dict[str, int]:
    """The searches' own counts, summed over the workers."""
    totals: Counter[str] = Counter()
    for scene in itertools.chain(*runner.scenes):
        totals.update({name: read() for name, read in scene.counters.items()})
    return dict(totals)


def replay_data(loaded: Loaded, runner: Runner) -> dict[str, Any]:
    """The options as they were given, which may differ from those in force, and what the clock did."""
    settings = runner.settings
    return {
        "path": loaded.path,
        "stages": [{"share": stage.share, **_roles(stage, values_of)} for stage in runner.stages],
        "start": None if settings.start is None else settings.start.tolist(),
        "check": settings.check,
        "chunks": [[attrs.asdict(chunks, recurse=False) for chunks in team] for team in runner.chunks],
    }


def _roles(stage: Stage, options: Callable[[object], dict[str, Any]]) -> dict[str, Any]:
    return {
        role: [{"name": c.name, "weight": c.weight, "options": options(c.component)} for c in choices]
        for role, choices in stage.roles.items()
    }
