"""Analysis of variance for crossed factors, with repeated measures on the instances."""

import itertools
import math
from collections.abc import Hashable, Mapping, Sequence
from functools import reduce

import attrs
import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import helmert
from scipy.special import fdtrc, stdtrit

from heurx.errors import InputError
from heurx_stats.choices import TOLERANCE
from heurx_stats.methods.labels import Labels
from heurx_stats.methods.ranks import Floats, finite
from heurx_stats.methods.significance import adjust

MAX_CELLS = 10_000
_HIGHEST_ORDER = 3


@attrs.frozen(kw_only=True)
class Term:
    """One factor's effect, or the interaction of several.

    `p_value` is adjusted for the number of terms. `share` is that of the variation among the cells' means.
    `bound` is the largest mean difference between two levels that the data allow; it is None for an
    interaction, and if there is one block.
    """

    factors: tuple[str, ...]
    f: float | None
    degrees: tuple[float, float]
    p_value: float
    share: float
    bound: float | None


@attrs.frozen(kw_only=True)
class Factorial:
    """A cell has one level of each factor; `means` has those of all cells, in the order of `cells()`."""

    levels: dict[str, tuple[str, ...]]
    means: list[float]
    terms: list[Term]
    blocks: int
    unit: str
    alpha: float

    def cells(self) -> list[tuple[str, ...]]:
        return list(itertools.product(*self.levels.values()))


def analyse_factors(
    values: ArrayLike,
    factors: Mapping[str, Sequence[Hashable]],
    instances: Sequence[Hashable],
    alpha: float = 0.05,
) -> Factorial:
    """Test each factor, and each interaction of up to three, against how it varies from instance to instance.

    Each argument has an item for each run. Repeats are averaged first, unless there is only one instance.
    The degrees of freedom have Greenhouse and Geisser's (1959) correction, and the p-values Holm's.
    """
    labels = {name: Labels.of(levels) for name, levels in factors.items()}
    shape, blocks = tuple(len(each.names) for each in labels.values()), Labels.of(instances)
    if min(shape) < 2 or math.prod(shape) > MAX_CELLS:
        problem = f"the factors have {' x '.join(map(str, shape))} levels"
        raise InputError(problem, f"give each at least 2, and at most {MAX_CELLS:,} combinations")
    cells = np.ravel_multi_index([each.codes for each in labels.values()], shape)
    rows = blocks.codes if len(blocks.names) > 1 else _repeats(cells)
    table = _complete_rows(finite(values, "the values"), rows, cells, math.prod(shape))
    table = table.reshape(-1, *shape)
    orders = range(1, _HIGHEST_ORDER + 1)
    terms = [axes for order in orders for axes in itertools.combinations(range(len(shape)), order)]
    tested = [_term(table, axes, list(labels), alpha) for axes in terms]
    adjusted = adjust([term.p_value for term in tested])
    return Factorial(
        levels={name: each.names for name, each in labels.items()},
        means=table.mean(axis=0).ravel().tolist(),
        terms=[attrs.evolve(term, p_value=p) for term, p in zip(tested, adjusted, strict=True)],
        blocks=len(table),
        unit="instance" if len(blocks.names) > 1 else "seed",
        alpha=alpha,
    )


def _repeats(cells: np.ndarray) -> np.ndarray:
    """For each run, how many of its cell came before it."""
    order = np.argsort(cells, kind="stable")
    return (np.arange(len(cells)) - np.searchsorted(cells[order], cells[order]))[np.argsort(order)]


def _complete_rows(values: Floats, rows: np.ndarray, cells: np.ndarray, count: int) -> Floats:
    """The mean of each cell, for each block that has them all."""
    places, size = rows * count + cells, (rows.max() + 1) * count
    sums, counts = (np.bincount(places, weights, size).reshape(-1, count) for weights in (values, None))
    if not (complete := counts.all(axis=1)).any():
        raise InputError("no instance has every combination of the levels", "cross the factors")
    return np.asarray(sums[complete] / counts[complete])


def _term(table: Floats, axes: tuple[int, ...], names: list[str], alpha: float) -> Term:
    n, others = len(table), tuple(1 + axis for axis in range(len(names)) if axis not in axes)
    margins = table.mean(axis=others)
    # Orthonormal contrasts, along each of the term's axes in turn.
    contrasts = reduce(lambda m, size: np.tensordot(m, helmert(size), (1, 1)), margins.shape[1:], margins)
    contrasts = contrasts.reshape(n, -1)
    mean, count = contrasts.mean(axis=0), contrasts.shape[1]
    residuals, rounding = contrasts - mean, float(np.square(TOLERANCE * margins).sum())
    effect, error = (s if s > rounding else 0.0 for s in (n * mean @ mean, np.square(residuals).sum()))
    products = residuals @ residuals.T if n < count else residuals.T @ residuals
    first = error**2 / np.square(products).sum() if error else count
    f = float(effect * (n - 1) / error) if error else None
    p_value = float(fdtrc(first, first * (n - 1), f)) if f is not None else float(n == 1 or not effect)
    variation = table.mean(axis=0).var()
    return Term(
        factors=tuple(names[axis] for axis in axes),
        f=f,
        degrees=(float(first), float(first * (n - 1))),
        p_value=p_value,
        share=float(effect / margins.size / variation) if effect else 0.0,
        bound=_bound(margins, alpha) if len(axes) == 1 and n > 1 else None,
    )


def _bound(margins: Floats, alpha: float) -> float:
    n = len(margins)
    differences = (margins - margins[:, [level]] for level in range(margins.shape[1]))
    reach = stdtrit(n - 1, 1 - alpha / 2) / math.sqrt(n)
    return float(max((each.mean(axis=0) + reach * each.std(axis=0, ddof=1)).max() for each in differences))
