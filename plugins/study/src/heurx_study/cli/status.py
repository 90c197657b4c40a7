"""How far a study is, in numbers and in words."""

from collections import Counter, defaultdict
from statistics import fmean
from typing import Any, get_args

import attrs

from heurx_study.cli.common import say, say_table
from heurx_study.store.reader import Study
from heurx_study.store.records import RunRecord, Status

_SHOWN = 5
_MOST_VARIANTS = 40


def status_of(study: Study) -> dict[str, Any]:
    runs = study.runs(None, pending=True)
    counts = Counter(run.status for run in runs)
    return {
        "planned": len(runs),
        **{status: counts[status] for status in get_args(Status)},
        "set_aside": study.set_aside(),
        "failures": [
            {name: getattr(run, name) for name in ("id", "instance", "variant", "seed", "status", "error")}
            for run in runs
            if run.error
        ],
        "methods": study.methods_in_words(),
        "launches": [attrs.asdict(launch) for launch in study.launches],
        "findings": [attrs.asdict(finding) for finding in study.findings],
    }


def say_counts(study: Study) -> dict[str, Any]:
    status = status_of(study)
    others = "".join(f", {status[kind]:,} {kind}" for kind in get_args(Status)[1:] if status[kind])
    say(f"{study.folder}: {status['done']:,} of {status['planned']:,} runs done{others}.")
    if status["set_aside"]:
        say(
            f"{status['set_aside']:,} other stored runs are kept but not used: they are earlier attempts, "
            f"or had other data, settings or code{_changed_code(study)}."
        )
    first_of_kind = {(run["variant"], run["error"]): run for run in reversed(status["failures"])}
    for run in sorted(first_of_kind.values(), key=lambda run: run["id"])[:_SHOWN]:
        error = run["error"].replace("\n", "\n    ")
        say(f"  Run {run['id']}, {run['variant']} on {run['instance']}, {run['status']}: {error}")
    if status["failures"]:
        say("`heurx study export` lists every failure, and --retry-failed tries them again.")
    if status["methods"]:
        say("\n  ".join(["What ran:", *status["methods"][:_MOST_VARIANTS]]))
    return status


def say_variants(study: Study) -> None:
    by_variant: dict[str, list[RunRecord]] = defaultdict(list)
    for run in study.runs(pending=True):
        by_variant[run.variant].append(run)
    rows = [[name, *_figures(runs)] for name, runs in list(by_variant.items())[:_MOST_VARIANTS]]
    if rows:
        say_table(["Algorithm", "Done", "Failed", "Pending", "Mean seconds"], rows)
    if len(by_variant) > len(rows):
        say(f"  and {len(by_variant) - len(rows):,} more")


def _figures(runs: list[RunRecord]) -> list[str]:
    seconds = [run.seconds for run in runs if run.seconds is not None]
    done, pending = (sum(run.status == status for run in runs) for status in ("done", "pending"))
    counts = done, len(runs) - done - pending, pending
    return [*(f"{count:,}" for count in counts), f"{fmean(seconds):.3g}" if seconds else "-"]


def _changed_code(study: Study) -> str:
    now = study.launch.code
    changed = {
        name for old in study.launches for name, code in old.code.items() if now.get(name, code) != code
    }
    return f" ({', '.join(sorted(changed))} changed)" if changed else ""
