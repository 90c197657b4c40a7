"""Seeded random models of lists, over every kind of term."""

import numpy as np

from heurx_model import Model, scan


def random_model(seed, items=6, count=3, coupled=False):
    """With `coupled`, it also has terms that cannot be priced list by list."""
    rng = np.random.default_rng(seed)
    m, n, real = Model(), items + 2, bool(rng.integers(2))

    def data(*shape, high=20):
        return rng.uniform(0, high, shape) if real else rng.integers(0, high, shape)

    end = [None, 0, rng.integers(0, 2, count)][rng.integers(3)]
    x = m.lists("x", range(2, n), count, rng.integers(0, 2, count), end, optional=rng.random() < 0.4)
    legs, amount = m.table(data(n, n))[x.previous, x], m.table(data(n))[x]
    load = amount.sum(axis=1)
    time = scan(lambda t, a, b: np.maximum(t + a, b), data(count), legs, m.table(data(n, high=60))[x])
    first, second = scan(lambda s, a, b: (s[0] + a, np.maximum(s[0] + a, s[1]) + b), (0, 0), amount, legs)
    one, other = rng.integers(0, items, (2, 3))
    objectives = [
        lambda: legs.sum(),
        lambda: (data(count) * legs.sum(axis=1) + data(count) * x.used).sum() + 3,
        lambda: np.maximum(time - m.table(data(n, high=70))[x], 0).sum(),
        lambda: time.max(),
        lambda: second.max(axis=1).sum() - first.sum() / 4,
        lambda: load.max() - load.min(),
        lambda: (load**2).sum() + amount.max(axis=1).sum(),
        lambda: (x.position * amount * ~x.is_end).sum(),
        lambda: m.table(data(count, n))[x.index, x].sum(),
        lambda: (data(items, high=40) * x.left_out).sum(),
        lambda: (x.list_of[one] != x.list_of[other]).sum() * 7,
        lambda: np.sqrt(legs.sum() + 1) * abs(load[0] - load[-1]),
        lambda: (np.cumsum(amount, axis=1) * legs).sum() / 10,
        lambda: (x.sizes % 2).sum() + m.table(data(items + 1))[x.sizes].sum(),
        lambda: np.where(legs > 10, legs, -legs).min(axis=1).sum(),
        lambda: m.changed(x, [list(range(2, n))]).sum(),
    ]
    rules = [
        lambda: load <= data(count, high=30) + 30,
        lambda: time <= m.table(data(n, high=60) + 50)[x],
        lambda: (x.sizes >= 1) | (legs.sum(axis=1) == 5),
        lambda: x.used.sum() <= count - 1,
        lambda: x.list_of[0] != x.list_of[1],
        lambda: legs <= 17,
        lambda: legs.sum(axis=1)[1:] <= 40,
        lambda: ~x.left_out | (rng.random(items) < 0.5),
        lambda: time.max(axis=1) <= 90,
        lambda: load[0] <= load[1] + 10,
    ]
    for number in rng.choice(len(objectives), 3, replace=False):
        (m.maximize if rng.random() < 0.15 else m.minimize)(f"objective {number}", objectives[number]())
    for number in rng.choice(len(rules), 3):
        m.require(f"rule {number}", rules[number]())
    if coupled:
        m.require("sorted", load[:-1] <= load[1:])
        m.minimize("spread", abs(amount - load[:, None] / 3).sum())
        m.minimize("repeats", scan(_repeats, 0, x % 2, memory=[np.zeros(2, int)]).sum())
    return m


def _repeats(_, kind, seen):
    seen[kind] = seen[kind] + 1
    return seen[kind]
