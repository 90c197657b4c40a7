"""Objectives and rules, and the account of them that a result gives."""

import math
from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np

from heurx import Assessment

from .errors import ModelError
from .graph.evaluation import Evaluation
from .graph.expression import Expression

_MOST_LISTED = 100


@attrs.frozen(eq=False)
class Term:
    """An objective, whose cost is `sign` times its expression; or a rule, held as its violation."""

    name: str
    expression: Expression
    sign: int
    place: str


def assessed(
    objectives: Sequence[Term], rules: Sequence[Term], evaluation: Evaluation, maximize: bool
) -> Assessment:
    values: dict[str, Any] = {}
    cost = 0
    for term in objectives:
        value = evaluation(term.expression).item()
        if not math.isfinite(value):
            raise not_finite(term.place)
        values[term.name] = values.get(term.name, 0) + value
        cost += term.sign * value
    violations: dict[str, Any] = {}
    broken: dict[str, list[list[int]]] = {}
    statements: dict[str, list[Term]] = {}
    for rule in rules:
        statements.setdefault(rule.name, []).append(rule)
    for name, stated in statements.items():
        violations[name] = sum(evaluation(rule.expression).sum().item() for rule in stated)
        if violations[name]:
            broken[name] = [
                [number, *element] if len(stated) > 1 else element
                for number, rule in enumerate(stated)
                for element in _breaking(rule.expression, evaluation)
            ][:_MOST_LISTED]
    metrics = {"objectives": values, "violations": violations, **({"broken": broken} if broken else {})}
    return Assessment(-cost if maximize else cost, not broken, metrics)


def not_finite(place: str) -> ModelError:
    return ModelError(
        "for some solutions this is infinite, or not a number",
        "keep divisors and logarithms above 0, as with np.maximum, and forbid choices by a rule",
        place,
    )


def _breaking(violation: Expression, evaluation: Evaluation) -> list[list[int]]:
    elements = np.argwhere(evaluation(violation))[:_MOST_LISTED]
    if violation.ragged:
        owners, flat = evaluation.owners(violation), elements[:, 0]
        elements = np.stack([owners[flat], flat - np.searchsorted(owners, owners[flat])], axis=1)
    return list(elements.tolist())
