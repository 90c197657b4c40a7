"""The sign test, which asks only who won each instance."""

import attrs
from scipy.special import bdtr

from heurx_stats.choices import Alternative
from heurx_stats.methods.significance import p_for


@attrs.frozen(kw_only=True)
class Sign:
    """`p_one_sided` is the smaller tail. `counted_wins` of `n` includes half the ties if they are split."""

    wins: int
    losses: int
    ties: int
    p_value: float
    p_one_sided: float
    counted_wins: int
    n: int


def sign_test(
    wins: int, losses: int, ties: int = 0, alternative: Alternative = "two-sided", *, split_ties: bool = False
) -> Sign:
    """Test whether a win is as likely as a loss; `greater` says that it is likelier."""
    share = ties // 2 if split_ties else 0
    n = wins + losses + 2 * share
    p_less, p_greater = float(bdtr(wins + share, n, 0.5)), float(bdtr(losses + share, n, 0.5))
    return Sign(
        wins=wins,
        losses=losses,
        ties=ties,
        p_value=p_for(alternative, p_less, p_greater),
        p_one_sided=min(p_less, p_greater),
        counted_wins=wins + share,
        n=n,
    )
