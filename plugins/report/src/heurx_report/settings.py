"""Every choice in a report. The command's options and the keywords of `report` derive from these."""

from typing import Literal

from heurx.options import component, option


@component
class Settings:
    """A choice about the tests that is left out is as in `heurx compare`."""

    figures: Literal["svg", "pdf", "png", "none"] = option("svg", "Format of the separate figure files.")
    launch: int | None = option(None, "Which launch of the study to report. Default: the last.", minimum=1)
    target_gap: float | None = option(
        None,
        "Gap that counts as the target. Default: each instance's median result.",
        minimum=0,
        maximum=1e100,
    )
    baseline: str | None = option(None, "Algorithm to measure gains from. Default: the quickest.")
    alpha: float | None = option(None, "Significance level of the tests.", minimum=1e-9, maximum=0.5)
    post_hoc: str | None = option(None, "Test of pairs: wilcoxon, sign, nemenyi, conover, ...")
    control: str | None = option(None, "Test only the pairs with this algorithm.")

    def of_tests(self) -> dict[str, object]:
        chosen = {"alpha": self.alpha, "post_hoc": self.post_hoc, "control": self.control}
        return {name: value for name, value in chosen.items() if value is not None}
