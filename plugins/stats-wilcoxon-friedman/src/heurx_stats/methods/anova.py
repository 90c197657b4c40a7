"""Analysis of variance for one factor, with or without blocks."""

from collections.abc import Hashable, Sequence

import attrs
import numpy as np
from numpy.typing import ArrayLike
from scipy.special import fdtrc

from heurx.errors import InputError
from heurx_stats.choices import TOLERANCE
from heurx_stats.methods.labels import Labels
from heurx_stats.methods.ranks import Floats, finite

MAX_LEVELS = 300


@attrs.frozen(kw_only=True)
class Anova:
    """`eta_squared` is the factor's share of the variation within blocks. `f` is None if that is all."""

    f: float | None
    p_value: float
    eta_squared: float
    degrees: tuple[int, int]
    factor_squares: float
    residual_squares: float
    means: dict[str, float]
    blocked: bool


def analyse_factor(
    values: ArrayLike, levels: Sequence[Hashable], blocks: Sequence[Hashable] | None = None
) -> Anova:
    """Test whether the mean value depends on the level. It assumes normal errors of equal variance.

    `blocks` names each value's instance. Repeats of a block and level are averaged first, as seeds are no
    new evidence about other instances. If no block has two levels, the blocks' means are compared.
    """
    response, level = finite(values, "the values"), Labels.of(levels)
    if len({len(response), len(levels), len(levels if blocks is None else blocks)}) > 1:
        raise InputError("the values, levels and blocks differ in length", "give one of each per run")
    if not 2 <= len(level.names) <= MAX_LEVELS:
        raise InputError(f"the factor has {len(level.names)} levels", f"choose one with 2 to {MAX_LEVELS}")
    block = Labels.of([""] * len(levels) if blocks is None else blocks)
    if len(block.names) > 1:
        cells = block.codes * len(level.names) + level.codes
        _, first, cell = np.unique(cells, return_index=True, return_inverse=True)
        response = np.bincount(cell, response) / np.bincount(cell)
        level, block = level.take(first), block.take(first)
        if len(response) == len(block.names):
            block = Labels.of([""] * len(response))
    return _fit(response, level, block)


def _fit(response: Floats, level: Labels, block: Labels) -> Anova:
    """Least squares on the values less their block's mean, which also holds for unbalanced designs."""
    centred = response - block.means(response)[block.codes]
    counts = np.zeros((len(block.names), len(level.names)))
    np.add.at(counts, (block.codes, level.codes), 1)
    shares = counts / counts.sum(axis=1, keepdims=True)
    information = np.diag(counts.sum(axis=0)) - counts.T @ shares
    effects, _, rank, _ = np.linalg.lstsq(information, np.bincount(level.codes, centred), rcond=1e-9)
    fitted = effects[level.codes] - (shares @ effects)[block.codes]
    degrees = int(rank), len(response) - len(block.names) - int(rank)
    if min(degrees) < 1:
        raise InputError("there are too few values to estimate the error", "run each level more than once")
    rounding = float(np.square(TOLERANCE * response).sum())
    squares = float(fitted @ fitted), float(np.square(centred - fitted).sum())
    factor, residual = (square if square > rounding else 0.0 for square in squares)
    f = factor / degrees[0] / (residual / degrees[1]) if residual else None if factor else 0.0
    return Anova(
        f=f,
        p_value=0.0 if f is None else float(fdtrc(*degrees, f)),
        eta_squared=factor / (factor + residual) if factor else 0.0,
        degrees=degrees,
        factor_squares=factor,
        residual_squares=residual,
        means=dict(zip(level.names, level.means(response).tolist(), strict=True)),
        blocked=len(block.names) > 1,
    )
