"""What a solver answered, checked as far as heurx can."""

import json
import math
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

import heurx
from heurx import Assessment, Composition, Instance
from heurx.errors import HeurxError
from heurx.plugins import installed
from heurx_study.store.foreign import beats_proof, foreign_outcome
from heurx_study.store.packing import Outcome

_FORM = 'end with the objective, or with {"objective": 123, "solution": [...]}'
_TOLERANCE = 1e-6


def outcome_of(
    setup: int, seed: int, name: str, base: Composition, answer: object, seconds: float
) -> Outcome:
    instance = base.instance
    claim, solution = _read(answer)
    if solution is None:
        found, how = Assessment(claim), "whose objective is taken on trust"
    else:
        found, solution = _recomputed(instance, solution, claim)
        how = "whose solution heurx recomputed"
    reference = instance.reference or instance.bound()
    if found.feasible and reference and beats_proof(found.objective, reference, instance.maximize):
        raise HeurxError(
            f"the claim of {found.objective} beats the proven {reference.kind}, {reference.value}",
            "see that it measures the objective as the problem does",
        )
    return foreign_outcome(
        setup,
        seed,
        found,
        solution=solution,
        seconds=seconds,
        reference=reference,
        maximize=instance.maximize,
        method=f"the outside solver {name}, {how}",
        environment=heurx.environment(installed()),
    )


def _read(answer: object) -> tuple[Any, Any]:
    """The objective and the solution, of which one may be None."""
    parsed = answer
    if isinstance(answer, str):
        with suppress(ValueError, RecursionError):
            parsed = json.loads(answer) if answer.lstrip().startswith("{") else _number(answer)
    claim, solution = (
        (parsed.get("objective"), parsed.get("solution")) if isinstance(parsed, Mapping) else (parsed, None)
    )
    if claim is None and solution is not None:
        return None, solution
    if (
        isinstance(claim, bool)
        or not isinstance(claim, int | float | np.integer | np.floating)
        or not -1e308 < claim < 1e308
    ):
        raise HeurxError(f"the solver gave no result, but {answer!r:.200}", _FORM)
    return int(claim) if isinstance(claim, int | np.integer) else float(claim), solution


def _number(text: str) -> float:
    return int(text) if text.strip().lstrip("+-").isdecimal() else float(text)


def _recomputed(instance: Instance, solution: object, claim: float | None) -> tuple[Assessment, Any]:
    try:
        row = instance.encoding.row_from(instance.parse(solution))
    except (ValueError, TypeError, LookupError, OverflowError) as error:
        problem = f"the solver's solution is not valid: {str(error).splitlines()[0]}"
        raise HeurxError(problem, "give it as `heurx compose --json` does for this instance") from None
    with heurx.overhead():
        found = instance.assess(row, instance.solution())
    value = found.objective
    # Among whole numbers there is no rounding to allow for.
    tolerance = 0 if value % 1 == 0 and isinstance(claim, int) else max(_TOLERANCE, instance.precision)
    if claim is not None and not math.isclose(claim, value, rel_tol=tolerance, abs_tol=tolerance**1.5):
        raise HeurxError(
            f"the solver claims {claim}, but its solution has the objective {value}",
            "see that it measures the objective as the problem does",
        )
    return found, instance.export(row)
