import numpy as np
import pytest

import heurx
from heurx_report.analysis.behaviour import Behaviour, behaviour_of, is_optimal
from heurx_report.analysis.trace import Trace, trace_of

STEPS = np.arange(200.0)
NOISE = np.random.default_rng(0).random(200)


def trace(current):
    return Trace(STEPS / 100, STEPS, STEPS + 1, current, np.minimum.accumulate(current))


def after_descent(rest):
    return np.where(STEPS <= 30, 130 - STEPS, 100 + rest)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("current", "expected"),
    [
        (after_descent(0), Behaviour.FROZE),
        (after_descent(5 + 1e-12 * NOISE), Behaviour.FROZE),
        (after_descent(1 + STEPS % 2), Behaviour.CYCLED),
        (after_descent(1 + STEPS % 17 + 1e-12 * STEPS), Behaviour.CYCLED),
        (after_descent(1 + (NOISE > 0.5)), Behaviour.STALLED),
        (after_descent(1 + NOISE), Behaviour.STALLED),
        (1000 - STEPS, Behaviour.IMPROVING),
        (100 + 100 / np.sqrt(1 + STEPS), Behaviour.IMPROVING),
        (100 + 100 * np.exp(-STEPS / 20), Behaviour.SETTLED),
    ],
)
def test_shapes(current, expected, sign):
    plain = trace(current)
    signed = plain._replace(current=sign * plain.current, best=sign * plain.best)
    assert behaviour_of(signed, "time-limit", optimal=False) is expected


def test_a_tabu_search_among_few_costs_cycles_in_any_order():
    assert (
        behaviour_of(trace(after_descent(1 + (NOISE > 0.5))), "max-stall", False, ["tabu-memory"])
        is Behaviour.CYCLED
    )
    assert (
        behaviour_of(trace(after_descent(1 + NOISE)), "time-limit", False, ["tabu-memory"])
        is Behaviour.STALLED
    )


def test_a_search_that_is_done_has_no_trouble():
    frozen = trace(after_descent(0))
    assert behaviour_of(frozen, "time-limit", optimal=True) is Behaviour.SOLVED
    assert behaviour_of(frozen, "target", optimal=False) is Behaviour.SOLVED
    assert behaviour_of(frozen, "finished", optimal=False) is Behaviour.ENDED
    assert is_optimal(17, 17, "optimum")
    assert not is_optimal(17, 17, "best-known")
    assert not is_optimal(0, None, None)


@pytest.mark.parametrize(
    ("search", "options", "iterations", "expected"),
    [
        (
            "tabu",
            {"search.extras": False, "search.samples": 0, "tabu-memory.tenure": 1},
            1500,
            Behaviour.CYCLED,
        ),
        ("sa", {"search.initial_temperature": 1e-6, "search.final_temperature": 1e-7}, 1500, Behaviour.FROZE),
        ("sa", {"search.initial_temperature": 1e9, "search.final_temperature": 1e8}, 5000, Behaviour.STALLED),
    ],
)
def test_real_searches(search, options, iterations, expected):
    weights = np.array([3.0, 5, 7, 11, 13])
    with heurx.interpreted():
        result = heurx.minimize(
            lambda bits: 1 + float(weights @ bits),
            heurx.Bits(5),
            search=search,
            neighbourhood="flip",
            options=options,
            max_iterations=iterations,
            seed=1,
        )
    assert behaviour_of(trace_of(result.trace), result.stop_reason, optimal=False) is expected
