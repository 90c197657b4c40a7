"""The end of a run on a cost function: which solution is the answer, and what is said of it."""

import json
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from heurx.compiler import Array
from heurx.functions.evaluator import Account
from heurx.functions.job import Outcome
from heurx.functions.noise import SHARE_FOR_REPEATS, interval_of, repeats_within, usable
from heurx.protocols.problem import Assessment


def chosen(best: Array, accounts: Sequence[Account], limit: int | None) -> Array:
    """With noise, the winner of repeated calls. Else the best that this run, or one it resumes, has seen."""
    account = _account_that_saw(best, accounts)
    if not account.caller.noisy:
        return _best_on_record(best, account)
    made = sum(own.run.evaluations for own in accounts)
    calls = min(repeats_within(round(made / (1 - SHARE_FOR_REPEATS))), (limit or math.inf) - made)

    def repeat(rows: Sequence[Array]) -> list[Outcome]:
        caller = account.caller
        if caller.batches:
            caller.foresee(rows)
        account.run.evaluations += len(rows)
        return [caller.outcome(caller.key_of(row), row) for row in rows]

    account.answer = account.observations.choose(repeat, int(calls))
    return account.answer


def known_numbers(row: Array, accounts: Sequence[Account]) -> tuple[Sequence[float], dict[str, Any]] | None:
    """The objective and the violations of a row, if they take no call, and what else there is to say."""
    account = next((own for own in accounts if own.answer is row), None) or _account_that_saw(row, accounts)
    key = account.caller.key_of(_wide(row))
    if not account.caller.noisy:
        outcome = account.caller.remembered(key) or account.caller.recorded(key)
        return outcome and (outcome.numbers, {})
    numbers = usable(account.observations.final or account.observations.outcomes_of(key))
    if not len(numbers):
        return None
    return numbers.mean(axis=0).tolist(), {"interval": interval_of(numbers[:, 0]), "repeats": len(numbers)}


def assessment_of(
    numbers: Sequence[float], rules: Sequence[str | None], metrics: dict[str, Any]
) -> Assessment:
    """`rules` names the violations, which follow the objective. A single one may be None."""
    if not rules:
        return Assessment(numbers[0], True, metrics)
    amounts = [max(float(amount), 0.0) for amount in numbers[1:]]
    by_name = {"violations": dict(zip(rules, amounts, strict=True))} if rules[0] is not None else {}
    return Assessment(numbers[0], sum(amounts) <= 0, {"violation": sum(amounts), **by_name, **metrics})


def _account_that_saw(row: Array, accounts: Sequence[Account]) -> Account:
    key = accounts[0].caller.key_of(_wide(row))
    seers = (own for own in accounts if own.caller.remembered(key) or own.observations.outcomes_of(key))
    return next(seers, accounts[0])


def _wide(row: Array) -> Array:
    return row.astype(np.float64 if row.dtype.kind == "f" else np.int64)


def _best_on_record(best: Array, account: Account) -> Array:
    """A resumed run takes another path if it follows the clock, or after an upgrade of heurx."""
    caller, rank = account.caller, account.observations.rank
    checkpoint, found = caller.facilities.checkpoint, caller.remembered(caller.key_of(_wide(best)))
    if not (checkpoint and checkpoint.outcomes and found):
        return best
    call, outcome = min(checkpoint.outcomes.items(), key=lambda item: rank([item[1]]))
    better = rank([outcome]) < rank([found])
    return caller.encoding.parse(json.loads(call.solution)) if better else best
