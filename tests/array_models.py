"""Seeded random models over every operation, each with a twin that plain numpy works out."""

import itertools

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from heurx_model import Expression, Model, scan


class Twins:
    """The few words that differ between a model and numpy, so that one recipe builds both."""

    def __init__(self, model):
        self.table = model.table if model else np.asarray
        self.plain = model is None

    def windows(self, a, width):
        return sliding_window_view(a, width, -1) if self.plain else a.windows(width)

    def bincount(self, a, k, weights):
        if not self.plain:
            return a.bincount(k, weights=weights)
        return ((a[..., None] == np.arange(k)) * weights[..., None]).sum(-2)

    def lengths(self, a):
        if not self.plain:
            return a.runs().length
        rows = a.reshape(-1, a.shape[-1]).tolist()
        counts = [n + 1 for row in rows for _, run in itertools.groupby(row) for n, _ in enumerate(run)]
        return np.reshape(counts, a.shape)

    def scan(self, step, initial, *inputs, memory=()):
        if not self.plain:
            return scan(step, initial, *inputs, memory=memory)
        inputs = np.broadcast_arrays(*inputs)
        several, found = isinstance(initial, tuple), []
        for row in np.ndindex(inputs[0].shape[:-1]):
            state, arrays = initial, [np.array(array) for array in memory]
            for values in zip(*(each[row] for each in inputs), strict=True):
                found.append(state := step(state, *values, *arrays))
        histories = [
            np.reshape(h, inputs[0].shape) for h in (zip(*found, strict=True) if several else [found])
        ]
        return histories if several else histories[0]


def _queue(end, label, amount, free):
    free[label] = np.maximum(free[label], end // 2) + amount
    return free[label]


def _both_ways(state, value):
    return np.maximum(state[0] + value, 0), np.where(value > 1, state[0] / 2, state[1] + 0.25)


# Each takes the twins, a generator, and two arrays of one shape: whole labels from 0 to 2, and any numbers.
# Real data are multiples of 1/8, so that no comparison hangs on rounding.
STEPS = [
    lambda t, r, k, a: a + k * r.integers(-3, 4, k.shape),
    lambda t, r, k, a: a * (r.integers(-8, 9, k.shape) / 8) - k,
    lambda t, r, k, a: np.maximum(a, k) - np.minimum(-a, 1),
    lambda t, r, k, a: np.where((a > 1) | ~(k == 1), abs(a - 2), k**2),
    lambda t, r, k, a: ((a <= k) & (k != 0)) * 3 + ((a >= 1) ^ (k < 1)),
    lambda t, r, k, a: a // (k + 1) + a % 3 + np.sign(a),
    lambda t, r, k, a: np.floor(np.sqrt(abs(a)) * 3.3) + np.ceil(a / 4) + np.clip(a, -1, 2),
    lambda t, r, k, a: np.floor(np.log(k + 1.5) * 4 + np.exp(k) + (k + 1) ** 1.7) + a,
    lambda t, r, k, a: t.table(r.integers(-4, 9, (3, 3)))[k, k[..., ::-1]] + a,
    lambda t, r, k, a: (t.table(r.integers(0, 9, (2, 3)) / 4)[:, k] * a).sum(0),
    lambda t, r, k, a: a - a.sum(-1, keepdims=True),
    lambda t, r, k, a: a.max(-1, keepdims=True) + k - a.min(),
    lambda t, r, k, a: (a > 0).any(0) * k + (k > 0).all(-1, keepdims=True) + (a / (2.0**k)).sum(),
    lambda t, r, k, a: t.windows(np.concatenate([a, k[..., :1]], -1), 2).sum(-1),
    lambda t, r, k, a: np.stack([a, k]).max(0) + np.roll(a, 1, -1),
    lambda t, r, k, a: t.bincount(k, 3, a)[..., :1] + t.bincount(k, 3, a).max(),
    lambda t, r, k, a: t.bincount(k, 3, np.floor(np.exp(k)) / 2)[..., 1:2] + a,
    lambda t, r, k, a: t.bincount(k.ravel(), 3, a.ravel())[k],
    lambda t, r, k, a: a.ravel()[k + (a > 0) * (a.size > 3)],
    lambda t, r, k, a: np.cumsum(a, axis=0) + np.maximum.accumulate(a, axis=-1),
    lambda t, r, k, a: t.lengths(k > 0) + a,
    lambda t, r, k, a: sum(t.scan(_both_ways, (1, 0.0), a)),
    lambda t, r, k, a: t.scan(_queue, 0, k, k[..., ::-1] + 1, memory=[np.arange(3)]) + a,
    lambda t, r, k, a: t.scan(_queue, 0, k, abs(a), memory=[np.zeros(3)]).max(-1, keepdims=True) - k,
    lambda t, r, k, a: t.scan(_queue, 1, k, k + 1, memory=[np.zeros(3, int)]).sum(-1, keepdims=True) - a,
    lambda t, r, k, a: sum(np.roll(a, shift) * shift for shift in range(11)),
    lambda t, r, k, a: (
        np.round(a / 4) + np.take_along_axis(np.hstack([a, k]), k, -1) + np.outer(k, [1, 2]).max()
    ),
    lambda t, r, k, a: a @ r.integers(-1, 2, (a.shape[-1],) * 2) + np.isin(k, [0, 2]),
]


def terms(twins, seed, x, bits, order):
    """Objectives and conditions, from the decisions or from their values."""
    r = np.random.default_rng(seed)
    pools = [(x, x[::-1] * 1), (order % 3, order), (bits + bits[::-1], bits * 2)]
    found = []
    for number in range(4):
        labels, values = pools[r.integers(3)]
        for step in (STEPS[(4 * seed + number) % len(STEPS)], STEPS[r.integers(len(STEPS))]):
            values = step(twins, r, labels, values)
        found.append(values)
    u, v = r.integers(len(bits), size=(2, 5))
    cells = x.ravel()
    objectives = [
        found[0].sum() - found[1].max() * 2,
        (found[2] * x[0, 0]).sum() / 8 + (bits[u] * (1 - bits[v]) * r.integers(-5, 6, 5)).sum(),
        ((cells[u] != cells[v]) * r.integers(1, 4, 5)).sum(),
    ]
    conditions = [
        (found[3] <= 6) | (found[3] > 20),
        (found[2] != 1) & (order[0] < order[1]),
        cells[:2] != cells[-2:],
    ]
    return objectives, conditions


def random_model(seed, shape=(2, 3), bits=3, items=3):
    """A model, and a function that gives a solution's objective and feasibility without it."""
    model = Model()
    decisions = model.integers("x", shape, 3), model.bits("bits", bits), model.permutation("order", items)
    objectives, conditions = terms(Twins(model), seed, *decisions)
    for number, objective in enumerate(objectives):
        model.minimize(f"objective {number}", objective)
    for number, condition in enumerate(conditions):
        assert isinstance(condition, Expression)
        model.require(f"rule {number}", condition)
    if seed % 3 == 0:
        model.pin(decisions[0], 1, where=np.eye(*shape))
        model.pin(decisions[2], 0, where=np.arange(items) == 1)

    def judge(solution):
        values, holds = terms(
            Twins(None), seed, *(np.array(solution[name]) for name in ("x", "bits", "order"))
        )
        return sum(values), all(np.all(each) for each in holds)

    return model, judge
