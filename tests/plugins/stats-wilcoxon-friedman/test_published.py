"""Values from the literature, to the digits that were printed."""

import json
from decimal import Decimal

import pytest

import heurx_stats as hs


def agrees(value, printed):
    return abs(value - float(printed)) <= 0.5000001 * 10.0 ** Decimal(printed).as_tuple().exponent


def computed(key, path, maximize):
    def run(**options):
        return hs.compare(path, maximize=maximize, **options)

    kind, _, names = key.partition(":")
    if kind == "mean_rank":
        return run().summary[names].mean_rank
    if names:
        test = {"z_p": "mean-rank", "nemenyi_p": "nemenyi", "conover_p": "conover"}[kind]
        return run(post_hoc=test).pair(*names.split("|")).p_value
    n, k = run().scores.values.shape
    return {
        "zsplit_Rplus": lambda: run(zeros="split").pairs[0].wilcoxon.r_plus,
        "zsplit_Rminus": lambda: run(zeros="split").pairs[0].wilcoxon.r_minus,
        "critical_T_two_sided_05_all_n": lambda: run(zeros="split").pairs[0].wilcoxon.critical_t,
        "sign_wins_ties_split": lambda: run(zeros="split").pairs[0].sign.counted_wins,
        "chi2": lambda: run().friedman.chi2,
        "chi2_p": lambda: run().friedman.p_chi2,
        "chi2_uncorrected": lambda: run().friedman.chi2_uncorrected,
        "chi2_uncorrected_p": lambda: run().friedman.p_chi2_uncorrected,
        "F": lambda: run().friedman.f,
        "F_p": lambda: run().friedman.p_value,
        "F_uncorrected": lambda: run().friedman.f_uncorrected,
        "F_uncorrected_p": lambda: run().friedman.p_f_uncorrected,
        "F_crit_05": lambda: run().friedman.f_critical,
        "rank_se": lambda: run(post_hoc="mean-rank").post_hoc.standard_error,
        "nemenyi_cd_05": lambda: run(post_hoc="nemenyi").post_hoc.critical_difference,
        "nemenyi_cd_10": lambda: run(post_hoc="nemenyi", alpha=0.1).post_hoc.critical_difference,
        "nemenyi_cd_05_finite_df": lambda: hs.nemenyi_critical_difference(n, k, degrees=k * (n - 1)),
        "conover_lsd_05": lambda: n * run(post_hoc="conover").post_hoc.critical_difference,
        "exact_p_two_sided": lambda: run().pairs[0].p_value,
        "exact_p_greater": lambda: run(alternative="greater").pairs[0].p_value,
        "exact_p_less": lambda: run(alternative="less").pairs[0].p_value,
        "Tplus": lambda: run().pairs[0].wilcoxon.r_plus,
        "normal_p_greater": lambda: run(alternative="greater", method="normal").pairs[0].p_value,
        "normal_cc_p_greater": lambda: (
            run(alternative="greater", method="normal", continuity=True).pairs[0].p_value
        ),
    }[key]()


def test_every_published_value(data):
    cases = json.loads((data / "stats/published.json").read_text())["cases"]
    checked = [
        (
            case["data"],
            key,
            printed,
            computed(key, data / "stats" / case["data"], case.get("higher_is_better")),
        )
        for case in cases
        for key, printed in case["published"].items()
    ]
    assert len(checked) > 80
    assert [row for row in checked if not agrees(row[3], row[2])] == []


@pytest.fixture(scope="module")
def xyz(data):
    return hs.compare(data / "stats/xyz.csv", reference="LB")


def test_the_worked_example(xyz):
    x, y, z = xyz.summary.values()
    assert [each.best_or_tied for each in (x, y, z)] == [7, 10, 1]
    for measure, printed in {
        "mean_gap_percent": "17.29 12.74 27.41",
        "mean_rank": "1.80 1.43 2.77",
        "worst_ratio": "1.61 1.38 1.58",
        "expected_utility": "176.11 354.46 12.28",
    }.items():
        assert " ".join(f"{getattr(each, measure):.2f}" for each in (x, y, z)) == printed
    assert (xyz.winner, xyz.dominant, xyz.ranking, xyz.groups) == ("Y", "Y", ("Y", "X", "Z"), ())
    assert [(p.wilcoxon.n, p.wilcoxon.w) for p in xyz.pairs] == [(13, 61), (15, -104), (14, -105)]
    assert [(p.sign.wins, p.sign.losses) for p in xyz.pairs] == [(5, 8), (12, 3), (14, 0)]
    assert all(map(agrees, [p.wilcoxon.p_value / 2 for p in xyz.pairs], ["0.01636", "0.00076", "6.1e-5"]))
    assert all(map(agrees, [p.sign.p_value / 2 for p in xyz.pairs], ["0.29", "0.0176", "6.1e-5"]))
    assert agrees(xyz.friedman.p_value, "6.2e-5")


def test_the_worked_example_is_printed_and_explained(xyz):
    text = hs.render(xyz)
    for value in [
        "47.08",
        "52.41",
        "57.93",
        "0.01636",
        "0.0975",
        "27, 21.5, 41.5",
        "208.5",
        "194.233",
        "13.967",
        "3.34",
        "14.982",
    ]:
        assert value in text
    working = hs.render(xyz, explain=True)
    assert "W = R+ - R- = 76 - 15 = 61" in working
    assert "14 * (194.233 - 180) / (208.5 - 194.233) = 13.967" in working
