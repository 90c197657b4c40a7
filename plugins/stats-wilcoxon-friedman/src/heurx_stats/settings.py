"""Every choice in a comparison. The command's options and the keywords of `compare` derive from these."""

from typing import Literal

from heurx.options import component, option
from heurx_stats.choices import TOLERANCE, Adjustment, Alternative, Method, Zeros


@component
class Settings:
    """Names of columns are matched whatever their case, spaces and accents; an empty one is looked for."""

    reference: str = option("", "Column of optima or bounds. Tests then use percentage gaps.")
    maximize: bool | None = option(None, "Whether larger is better. Default: what the runs say, or smaller.")
    instance: str = option("", "Column that names the instance, or several with commas between.")
    algorithm: str = option("", "Column that names the algorithm, in a table with a row per run.")
    objective: str = option("", "Column to compare, in a table with a row per run.")
    measure: str = option(
        "", "What to compare in a table that holds several measures, such as mean and best."
    )
    launch: int | None = option(None, "Which launch of a study to compare. Default: the last.", minimum=1)
    sheet: str = option("", "Sheet to read, in a workbook that has several.")
    only: tuple[str, ...] = option((), "An algorithm to compare, leaving out the rest.")
    ignore: tuple[str, ...] = option((), "Leave out this column or algorithm.")
    reduce: Literal["mean", "median", "best"] = option("mean", "How an instance's seeds become one value.")
    incomplete: Literal["error", "drop"] = option("error", "What to do about missing or infeasible results.")
    alpha: float = option(0.05, "Significance level.", minimum=1e-9, maximum=0.5)
    alternative: Alternative = option("two-sided", "What a pair's difference, first minus second, may be.")
    post_hoc: str = option("wilcoxon", "Test of pairs: wilcoxon, sign, nemenyi, conover, mean-rank, ...")
    control: str = option("", "Test only the pairs with this algorithm, which comes first in each.")
    adjustment: Adjustment = option("holm", "Correction for testing several pairs.")
    zeros: Zeros = option("drop", "Zero differences: dropped, ranked and then dropped, or split evenly.")
    method: Method = option("auto", "How Wilcoxon's p-values are found; auto is exact unless n is large.")
    continuity: bool = option(False, "Correct the normal approximation for continuity.")
    tolerance: float = option(
        TOLERANCE, "Values this close, relative to size, are equal.", minimum=0, below=1
    )
    utility_alpha: float = option(600.0, "Alpha of the utility alpha - beta * exp(t * gap).")
    utility_beta: float = option(100.0, "Beta of the utility.", above=0, maximum=1e30)
    utility_t: float = option(0.05, "Risk aversion t of the utility.", above=0)
    factor: tuple[str, ...] = option((), "Analyse this column, or `algorithm`; several add interactions.")
    regress: bool = option(False, "Add a regression of time on size.")
    time: str = option("", "Column of times, for the regression.")
    size: str = option("", "Column of instance sizes, for the regression.")
