"""What the numbers of a matrix mean: its diagonal, an empty half, and the marks for missing roads."""

from collections.abc import Sequence

import attrs
import numpy as np
from numpy.typing import NDArray

from heurx.errors import InputError

Reals = NDArray[np.float64]
Mask = NDArray[np.bool_]

# Rounding puts near places at distance 0, and lets their other distances differ by 1.
_NEAR_SHARE, _ROUNDING = 0.05, 1.0
_FAR = 10


@attrs.frozen(eq=False, kw_only=True)
class Roads:
    """`lengths` has NaN where nothing is given, and is changed in place. The options are `PlaceOptions`'."""

    lengths: Reals
    labels: Sequence[object]
    source: str
    no_road: float | None
    directed: bool | None

    def complete(self, *, doubt_zeros: bool = True) -> list[str]:
        """Leave a zero diagonal, and infinity for each missing road. Returns what was assumed, in words."""
        lengths, remarks = self.lengths, []
        self._check_order()
        if self.no_road is None and (mark := self._mark_on_the_diagonal()):
            lengths[lengths == mark] = np.inf
            remarks.append(f"{mark:g} for no road")
        np.fill_diagonal(lengths, 0.0)
        if not self.directed and (half := self._mirror_a_lone_half()):
            remarks.append(f"{half} half")
        if self.no_road is None:
            self._doubt_negatives()
            if doubt_zeros:
                self._doubt_zeros()
        else:
            lengths[lengths == self.no_road] = np.inf
            np.fill_diagonal(lengths, 0.0)
        if not np.isfinite(lengths).all():
            self._fill_blanks()
        if missing := int(np.isinf(lengths).sum()):
            two_way = np.array_equal(lengths, lengths.T)
            remarks.append(f"{missing // 2 if two_way else missing:,} missing road(s)")
        return remarks

    def _check_order(self) -> None:
        lengths = self.lengths
        if len(lengths) > 3 and len(set(lengths.diagonal().tolist())) > 1:
            zeros = lengths == 0
            if (zeros.sum(axis=0) == 1).all() and (zeros.sum(axis=1) == 1).all():
                raise InputError(
                    f"{self.source} has a zero in each row, but not on the diagonal",
                    "give the rows and the columns in one order, or label both",
                )

    def _mark_on_the_diagonal(self) -> float | None:
        """A diagonal of -1 or 9999 says that no road leads there, and so does that number elsewhere."""
        lengths, mark = self.lengths, float(self.lengths[0, 0])
        if mark == 0 or not np.isfinite(mark) or (lengths.diagonal() != mark).any():
            return None
        others = lengths[np.isfinite(lengths) & (lengths != mark)]
        is_apart = len(others) and others.min() >= 0 and (mark < 0 or mark > _FAR * others.max() > 0)
        return mark if is_apart and (lengths == mark).sum() > len(lengths) else None

    def _mirror_a_lone_half(self) -> str:
        lengths, n = self.lengths, len(self.lengths)
        if n < 3 or (self._is_given(lengths[0, 1:]) and self._is_given(lengths[1:, 0])):
            return ""
        below = np.tri(n, k=-1, dtype=bool)
        lower, upper = self._is_given(lengths[below]), self._is_given(lengths.T[below])
        if lower == upper:
            return ""
        filled, empty = (lengths, lengths.T) if lower else (lengths.T, lengths)
        empty[below] = filled[below]
        return "lower" if lower else "upper"

    def _is_given(self, half: Reals) -> bool:
        """Whether it holds more than blanks and one filler, such as 0 or -1."""
        finite = half[np.isfinite(half)]
        return bool(len(finite) and (np.ptp(finite) > 0 or 0 < finite[0] != self.no_road))

    def _doubt_negatives(self) -> None:
        negative = self.lengths < 0
        if negative.any() and len(values := np.unique(self.lengths[negative])) == 1:
            raise self._mark_or_length(negative, float(values[0]), "the only negative distance")

    def _doubt_zeros(self) -> None:
        """Two places at distance 0 are equally far from all others, or one is a dummy that is near to all."""
        lengths, zeros = self.lengths, self.lengths == 0
        np.fill_diagonal(zeros, False)
        if not zeros.any():
            return
        real = np.maximum(zeros.sum(axis=0), zeros.sum(axis=1)) < len(zeros) - 1
        zeros &= real[:, None] & real
        margin = max(_ROUNDING, _NEAR_SHARE * lengths[np.isfinite(lengths)].max())
        for place in np.flatnonzero(zeros.any(axis=1)):
            other = zeros[place].argmax()
            known = np.isfinite(lengths[place]) & np.isfinite(lengths[other])
            if (np.abs(lengths[place, known] - lengths[other, known]) > margin).any():
                zeros[:] = False
                zeros[place, other] = True
                raise self._mark_or_length(zeros, 0.0, "though their other distances differ")

    def _fill_blanks(self) -> None:
        lengths, blank = self.lengths, np.isnan(self.lengths)
        one_way = blank & np.isfinite(lengths.T)
        if one_way.any() and self.directed is None:
            raise InputError(
                f"{self.source}: the distance {self._first(one_way)} is missing, but the way back is given",
                "fill it in; or --set problem.directed=false if every road is two-way, "
                "or problem.directed=true if such a road is one-way",
            )
        if self.directed is False:
            lengths[one_way] = lengths.T[one_way]
        lengths[np.isnan(lengths)] = np.inf

    def _mark_or_length(self, where: Mask, value: float, reason: str) -> InputError:
        return InputError(
            f"{self.source}: the distance {self._first(where)} is {value:g}, {reason}, "
            "so it may stand for a missing road",
            f"--set problem.no_road={value:g} if it does, or problem.no_road=inf if it is a real distance",
        )

    def _first(self, where: Mask) -> str:
        tail, head = divmod(int(where.argmax()), len(where))
        return f"from {self.labels[tail]!r:.40} to {self.labels[head]!r:.40}"
