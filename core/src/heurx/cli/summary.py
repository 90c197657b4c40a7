"""A result in a few lines."""

from collections.abc import Mapping
from typing import Any

from heurx.engine.plan import spelled
from heurx.engine.result import Result

_VALUES_SHOWN = 20
_REFERENCES = {"optimum": "the optimum", "best-known": "the best known", "bound": "the bound"}


def summary(result: Result) -> str:
    composition, seconds = result.composition, result.seconds
    instance, workers = composition["instance"], composition["workers"]
    rate = f", {result.evaluations / seconds.search:,.0f} a second" if seconds.search > 0.05 else ""
    details = _pairs({"size": instance["size"], **instance["details"]})
    rows = [
        ("Problem", f"{composition['problem']['name']}: {instance['name']} ({details})"),
        ("Search", composition["search"]),
        *(("", _stage(stage, len(composition["stages"]) > 1)) for stage in composition["stages"]),
        ("Workers", f"{workers['count']}: {workers['method']}" if workers["count"] > 1 else ""),
        ("Objective", _objective(result)),
        ("Metrics", _pairs(result.metrics)),
        ("Solution", _solution(result.solution)),
        ("Effort", f"{result.iterations:,} iterations, {result.evaluations:,} evaluations{rate}"),
        (
            "Time",
            f"{seconds.total:.2f} s: compile {seconds.compile:.2f}, load {seconds.load:.2f}, "
            f"construct {seconds.construct:.2f}, search {seconds.search:.2f}; best at {seconds.to_best:.2f}",
        ),
        ("Stopped", result.stop_reason),
        ("Seed", str(result.seed)),
    ]
    return "\n".join(f"{label:<10} {_printable(text)}" for label, text in rows if text)


def number(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.0f}" if value.is_integer() and abs(value) < 1e16 else f"{value:.10g}"
    return str(value)


def percent(gap: float) -> str:
    return f"{gap:.2f}%" if abs(gap) >= 0.1 else f"{gap:.2g}%"


def _objective(result: Result) -> str:
    text, reference = number(result.objective), result.reference
    if not result.feasible:
        return f"{text}, but INFEASIBLE: no solution that was found meets the constraints"
    if reference is None:
        return text
    against = f"{_REFERENCES[reference.kind]}, {number(reference.value)}"
    return (
        f"{text} (against {against})"
        if reference.gap is None
        else f"{text}, gap {percent(reference.gap)} to {against}"
    )


def _stage(stage: Mapping[str, Any], in_chain: bool) -> str:
    names = {
        role: [(m["name"], m["weight"]) for m in members]
        for role, members in stage.items()
        if role != "share"
    }
    search = spelled(names.pop("search"))
    roles = "; ".join(f"{role} {spelled(members)}" for role, members in names.items() if members)
    return f"{search}: {roles}" if in_chain else roles


def _pairs(facts: Mapping[str, Any]) -> str:
    simple = {name: value for name, value in facts.items() if isinstance(value, int | float | str)}
    short = {name: float(f"{v:.6g}") if isinstance(v, float) and v % 1 else v for name, v in simple.items()}
    return ", ".join(f"{name.replace('_', ' ')} {number(value)}" for name, value in short.items())


def _solution(solution: Any) -> str:
    if not isinstance(solution, list):
        return "see --json"
    shown = " ".join(f"{v:.4g}" if isinstance(v, float) else str(v) for v in solution[:_VALUES_SHOWN])
    return (
        f"{shown} ... ({len(solution):,} in all; see --json)"
        if len(solution) > _VALUES_SHOWN
        else shown or "empty"
    )


def _printable(text: str) -> str:
    """Names come from users' files, and must not steer the terminal."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)
