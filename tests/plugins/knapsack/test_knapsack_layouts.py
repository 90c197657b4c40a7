"""One random knapsack in every layout, as a file and as a frame: its numbers, or the option that decides."""

import numpy as np
import pandas as pd
import pytest

from heurx import InputError
from heurx_knapsack import Knapsack

PROFIT_FIRST, WEIGHT_FIRST = {"layout": "profit-first"}, {"layout": "weight-first"}


def texts(p, w, c):
    """Rows of numbers, and the options that each layout needs."""
    n, pairs, swapped = len(p), list(zip(p, w, strict=True)), list(zip(w, p, strict=True))
    numbered = [(k, *pair) for k, pair in enumerate(pairs)]
    return [
        ([(n, c), *pairs], {}),
        ([(n,), (c,), *pairs], {}),
        ([(n,), *pairs, (c,)], {}),
        ([(n,), *numbered, (c,)], {}),
        (["# n capacity", (n, c), "# weight value", *swapped], {}),
        (["// format: weight profit", (n,), *swapped, (c,)], {}),
        (["# capacity", (c,), "# profit weight", *pairs], {}),
        (["% w v", (n, c), *swapped], {}),
        ([("w", "v"), *swapped, ("capacity", c)], {}),
        (["# profit weight", (n, c), *pairs], {}),
        ([(n, c), "# weights", w, "# values", p], {}),
        ([(n, c), ("weight", "value"), *swapped], {}),
        ([("weights:", *w), ("values:", *p), ("size:", n), ("capacity:", c)], {}),
        (["# The weights and values of the items", (n, c), *swapped], WEIGHT_FIRST),
        ([(c, n), *pairs], PROFIT_FIRST),
        ([(c, n), *swapped], WEIGHT_FIRST),
        ([(n, c), *numbered], PROFIT_FIRST),
        ([(n, c), p, w], PROFIT_FIRST),
        ([(n,), w, p, (c,)], WEIGHT_FIRST),
        (swapped, {"capacity": c} | WEIGHT_FIRST),
    ]


def tables(p, w, c):
    n = len(p)
    ratios, names = np.divide(p, w).round(2).tolist(), [f"thing {k}" for k in range(n)]
    return [
        ({"Item": names, "Price (€)": p, "item_weight": w, "Max. Capacity": [c] * n}, {}),
        ({"weights": w, "values": p, "weight limit": [c, *[None] * (n - 1)]}, {}),
        ({"Value/Weight Ratio": ratios, "value per kg": ratios, "v": p, "w": w}, {"capacity": c}),
        ({"nr": list(range(n)), "profit": p, "weight": w, "qty": [1] * n}, {"capacity": c}),
        ({"fun": p, "weight": w, "capacity": [c] * n}, {"profit": "fun"}),
        ({"price": w, "value": p, "capacity": [c] * n}, {"profit": "value", "weights": "price"}),
        ({"profit": p, "weight": w, "in stock": w[::-1], "capacity": [c] * n}, {"ignore": "in stock"}),
        ({"profit": p, "weight": w, "litres": w[::-1], "capacity": [c] * n}, {"ignore": "litres"}),
        ({"profit": p, "weight": w, "required": ["no"] * n, "capacity": [c] * n}, {"ignore": "required"}),
    ]


def check(source, needed, expected):
    options = {}
    for option, value in needed.items():
        with pytest.raises(InputError, match=f"problem.{option}=|has no capacity"):
            Knapsack(**options).read(source)
        options[option] = value
    items = Knapsack(**options).read(source)
    assert (items.profits.tolist(), items.weights.tolist(), items.capacities.tolist()) == expected


@pytest.mark.parametrize("seed", range(8))
def test_every_layout_gives_the_items_or_asks_for_its_option(tmp_path, seed):
    rng, path = np.random.default_rng(seed), tmp_path / "items.txt"
    (p, w), c = rng.integers(13, 99, (2, rng.integers(4, 12))).tolist(), int(rng.integers(100, 300))
    for rows, needed in texts(p, w, c):
        separator = " \t,;"[seed % 4]
        path.write_text("\n".join(r if isinstance(r, str) else separator.join(map(str, r)) for r in rows))
        check(path, needed, (p, [w], [c]))
    for columns, needed in tables(p, w, c):
        frame = pd.DataFrame(columns)
        frame.to_csv(path, index=seed % 2, sep=",;\t"[seed % 3])
        for source in path, frame, frame.to_dict("records"), columns:
            check(source, needed, (p, [w], [c]))


@pytest.mark.parametrize("above", ["Capacity: 50", "# capacity = 50 kg", "Max weight,50"])
def test_a_capacity_above_the_table(tmp_path, above):
    (tmp_path / "t.csv").write_text(f"{above}\nname,price,weight,colour\ntent,60,10,red\npot,9,2,grey\n")
    instance = Knapsack().load(tmp_path / "t.csv")
    assert instance.items.capacities.tolist() == [50]
    assert instance.details()["read_as"] == "profit: price; weights: weight; not used: colour"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("50\n60 10\n100 20\n", "50 may be the capacity, or a count"),
        ("2\n60 10 3\n100 20 4\n50\n", "does not number the items"),
        ("tent,60,10\npot,9,2\n", "no header"),
        ("values = [1, 2, 3]\nweights = [4, 5]\ncapacity = 5\n", "2 weights for 3 profits"),
        ("values = [1, 2]\nweights = [4, 5]\ncopies = [2, 2]\ncapacity = 5\n", "line 3.*further list"),
    ],
)
def test_the_cause_is_named(tmp_path, text, message):
    (tmp_path / "t.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        Knapsack().read(tmp_path / "t.txt")
