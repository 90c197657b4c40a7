"""How time grows with the size of the instance."""

from contextlib import suppress

import attrs
import numpy as np

from heurx.errors import InputError
from heurx_report.analysis.runs import Runs
from heurx_report.analysis.trace import Floats
from heurx_stats import Regression, regress_time


@attrs.frozen(eq=False)
class Growth:
    """A variant's mean time on each instance. A `fit` takes three instances, of two sizes."""

    sizes: Floats
    seconds: Floats
    fit: Regression | None


def growths(runs: Runs, field: str) -> list[Growth]:
    sizes = np.array([instance.size for instance in runs.instances], np.float64)
    return [_growth(sizes, seconds) for seconds in runs.means(runs.column(field)).T]


def _growth(sizes: Floats, seconds: Floats) -> Growth:
    timed = (seconds > 0) & (sizes > 0)
    with suppress(InputError):
        return Growth(sizes[timed], seconds[timed], regress_time(sizes[timed], seconds[timed]))
    return Growth(sizes[timed], seconds[timed], None)
