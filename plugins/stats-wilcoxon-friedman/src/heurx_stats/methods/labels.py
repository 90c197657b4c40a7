"""Names turned into numbers, for grouping."""

from collections.abc import Hashable, Sequence

import attrs
import numpy as np
from numpy.typing import NDArray

from heurx_stats.methods.ranks import Floats

Indices = NDArray[np.intp]


@attrs.frozen(eq=False)
class Labels:
    """The distinct names, in order of appearance, and each row's index among them."""

    names: tuple[str, ...]
    codes: Indices

    @classmethod
    def of(cls, cells: Sequence[Hashable]) -> "Labels":
        index = {name: code for code, name in enumerate(dict.fromkeys(cells))}
        return cls(tuple(map(str, index)), np.fromiter(map(index.__getitem__, cells), np.intp, len(cells)))

    def __getitem__(self, row: int) -> str:
        return self.names[int(self.codes[row])]

    def take(self, rows: Indices | NDArray[np.bool_]) -> "Labels":
        """The labels of some rows, without the names that no longer occur."""
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.names)) > 0
        return Labels(tuple(self.names[code] for code in np.flatnonzero(used)), (np.cumsum(used) - 1)[codes])

    def means(self, values: Floats) -> Floats:
        """The mean of the values that go with each name."""
        return np.asarray(np.bincount(self.codes, values) / np.bincount(self.codes))
