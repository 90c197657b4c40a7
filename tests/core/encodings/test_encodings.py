import numpy as np
import pytest

import heurx
from heurx import Permutation, Reals


def test_bounds_are_one_number_or_one_for_each_value():
    assert Reals(2, -1, 1).low.tolist() == [-1, -1]
    both = Reals(low=[0, 10], high=20)
    assert (both.size, both.low.tolist(), both.high.tolist(), both.row().tolist()) == (
        2,
        [0, 10],
        [20, 20],
        [0, 10],
    )


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Reals(2, 1, 0), "value 0 cannot lie between 1.0 and 0.0"),
        (lambda: Reals(2, [0, np.nan], 1), "value 1 cannot lie"),
        (lambda: Reals(3, [0, 0], 1), "low has the shape"),
        (lambda: Reals([(0, 1), (0, 2)]), "write Reals"),
        (lambda: Reals(low=0, high=1), "write Reals"),
        (lambda: Reals(2, "a", 1), "low cannot be 'a'"),
        (lambda: Permutation(2.5), "cannot be 2.5"),
        (lambda: Permutation(["a", "b"]), "number of values"),
        (lambda: heurx.Bits(-1), "cannot be -1"),
        (lambda: heurx.Bits(10**12), "at most 100,000,000"),
    ],
)
def test_a_bad_encoding_is_refused(make, message):
    with pytest.raises(heurx.InputError, match=message):
        make()


@pytest.mark.parametrize("search", ["sa", "tabu", "ga", "grasp", "ils"])
def test_values_stay_within_bounds_of_any_kind_and_reach_them(search):
    reals, seen = Reals(low=[0, -np.inf, 1e-6, 5, -1e6], high=[np.inf, -3, 2e-6, 5, 1e6]), []

    def cost(x):
        seen.append(x)
        return x[0] - x[1] - 1e6 * x[2] + abs(x[4]) / 1e6

    result = heurx.minimize(cost, reals, search, max_evaluations=4000, seed=1)
    assert ((reals.low <= seen) & (seen <= reals.high)).all()
    assert result.objective == pytest.approx(1, abs=0.01)


def test_steps_learn_a_narrow_valley_that_follows_no_axis():
    turned = np.linalg.qr(np.random.default_rng(0).normal(size=(6, 6)))[0] * np.logspace(0, 3, 6)[:, None]
    result = heurx.minimize(
        lambda x: ((turned @ (x - 1)) ** 2).sum(),
        Reals(6, -5, 5),
        "hill-climbing",
        max_evaluations=12_000,
        seed=1,
    )
    assert result.objective < 1e-8


def test_steps_grow_to_reach_an_optimum_far_from_an_unbounded_start():
    result = heurx.minimize(
        lambda x: ((x - 1e9) ** 2).sum(), Reals(2), "hill-climbing", max_evaluations=3000, seed=1
    )
    assert result.solution == pytest.approx([1e9, 1e9])


@pytest.mark.parametrize(
    ("problem", "instance", "neighbourhood"),
    [("tsp", "uniform:8", "insert"), ("tsp", "uniform:8", "reverse"), ("mlp-training", "spirals:30", "step")],
)
def test_generic_moves_suit_a_solution_with_a_form_and_caches_of_its_own(problem, instance, neighbourhood):
    heurx.check(problem, instance=instance, neighbourhood=neighbourhood, compile=False)


@pytest.mark.parametrize("kind", ["Swaps", "Reversals", "Insertions", "Flips", "Exchanges", "Changes"])
def test_edits_list_the_cells_that_they_write(kind):
    values = np.arange(9) % 2 if kind in ("Flips", "Exchanges") else np.arange(9)
    edits = getattr(heurx, kind)(values, *([9] if kind == "Changes" else []))
    rng, out = heurx.Rng(1), np.zeros(9, int)
    with heurx.interpreted():
        for _ in range(100):
            move, before = edits.random_move(rng), values.copy()
            cells = out[: edits.cells(move, out)].tolist()
            edits.make(move)
            middle = [sum(move) // 2] if kind == "Reversals" and sum(move) % 2 == 0 else []
            assert sorted(cells) == sorted([*np.flatnonzero(values != before), *middle])
