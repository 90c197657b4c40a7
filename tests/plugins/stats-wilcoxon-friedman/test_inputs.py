"""Tables of either shape. Nothing is left out or assumed without a word."""

import contextlib
import itertools
import random
import re
import warnings

import numpy as np
import pandas as pd
import pytest

import heurx_stats as hs
from heurx.errors import InputError

TRIALS = 400
VALUES = [[12, 14], [25, 23], [31, 38]]
WIDE = "instance,A,B\na,12,14\nb,25,23\nc,31,38\n"
LONG = "instance,algorithm,seed,objective\n" + "".join(
    f"{instance},{algorithm},{seed},{value + seed - 2}\n"
    for instance, row in zip("abc", VALUES, strict=True)
    for algorithm, value in zip("AB", row, strict=True)
    for seed in (1, 2, 3)
)


def with_column(text, name, *cells):
    return "".join(f"{line},{cell}\n" for line, cell in zip(text.splitlines(), [name, *cells], strict=True))


@pytest.fixture
def compare(tmp_path):
    def run(text, **options):
        (tmp_path / "r.csv").write_text(text, encoding="cp1252")
        return hs.compare(tmp_path / "r.csv", **options)

    return run


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (WIDE, ""),
        (LONG, ""),
        ("A,B\n12,14\n25,23\n31,38\n", ""),
        (WIDE.replace("instance", ""), ""),
        ("instance,seed,A,B\na,1,11,14\na,2,13,14\nb,1,25,23\nc,1,31,38\n", ""),
        (
            "Resultados;;\n\n"
            + WIDE.replace("instance", "Instância").replace(",", ";").replace("12", "12,0"),
            "",
        ),
        (
            LONG.replace("instance,algorithm,seed,objective", "INSTÂNCIA,Método,Semente,Custo"),
            "Custo is compared",
        ),
        (",instance,A,B\n0,a,12,14\n1,b,25,23\n2,c,31,38\n", "Not compared as algorithms: 1"),
        ("no,A,B\n1,12,14\n2,25,23\n3,31,38\n", "counts the rows"),
        (WIDE + "Média,22.7,25\n", "no instance: Média"),
        (with_column(with_column(WIDE, "n", 50, 60, 70), "kind", *"xyz"), "algorithms: n and kind"),
        (LONG + "a,A,1,11\n", "Counted once"),
    ],
)
def test_each_shape_gives_the_same_scores(compare, text, note):
    comparison = compare(text)
    assert (comparison.scores.algorithms, comparison.scores.values.tolist()) == (("A", "B"), VALUES)
    assert note in " ".join(comparison.notes)


def test_data_frames():
    frame = pd.DataFrame(VALUES, index=list("abc"), columns=["A", "B"])
    melted = frame.rename_axis("instance").reset_index().melt("instance", var_name="algorithm")
    for data in frame, melted, melted.to_dict("records"):
        assert hs.compare(data).scores.values.tolist() == VALUES


def test_reductions(compare):
    text = LONG.replace("a,A,3,13", "a,A,3,19")
    ways = [{}, {"reduce": "median"}, {"reduce": "best"}, {"reduce": "best", "maximize": True}]
    assert [compare(text, **way).scores.values[0, 0] for way in ways] == [14, 12, 11, 19]


def test_choosing_columns_and_algorithms(compare):
    three = with_column(WIDE, "LB", 1, 2, 3)
    assert compare(three, only=["a", "LB"]).scores.algorithms == ("A", "LB")
    assert compare(three, ignore=["lb"]).scores.reference is None
    assert compare(LONG + "a,auto,1,5\n", ignore=["auto"]).scores.values.tolist() == VALUES
    renamed = LONG.replace("instance,algorithm,seed,objective", "p,q,seed,r")
    assert compare(renamed, instance="p", algorithm="q", objective="r").scores.values.tolist() == VALUES


def test_a_bound_is_not_taken_for_an_algorithm(compare):
    comparison = compare(with_column(WIDE, "Lower bound", 10, 20, 25))
    np.testing.assert_allclose(comparison.scores.tested, [[20, 40], [25, 15], [24, 52]])
    assert comparison.summary["B"].worst_ratio == pytest.approx(1.52)
    assert not comparison.notes


def test_gaps_when_maximising(compare):
    comparison = compare(with_column(WIDE, "UB", 20, 25, 50), maximize=True)
    np.testing.assert_allclose(comparison.scores.tested, [[40, 30], [0, 8], [38, 24]])
    assert comparison.summary["A"].worst_ratio == pytest.approx(0.6)


def test_a_reference_that_was_only_found_is_set_aside_by_name(compare):
    comparison = compare(with_column(WIDE, "optimum", 10, 0, 25))
    assert comparison.scores.tested.tolist() == VALUES
    assert "optimum is 0 for instance b" in " ".join(comparison.notes)


def test_no_gap_to_a_best_of_zero(compare):
    assert compare(WIDE.replace("12", "0")).summary["B"].mean_gap_percent is None


def test_what_is_dropped_is_named(compare):
    comparison = compare(WIDE.replace("23", ""), incomplete="drop")
    assert comparison.scores.instances == ("a", "c")
    assert "B on b" in comparison.notes[0]
    assert comparison.notes[1].endswith("no result: b.")


def test_the_runs_own_sense_counts(compare):
    assert compare(with_column(LONG, "sense", *["maximize"] * 18)).ranking == ("B", "A")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (WIDE.replace("23", ""), {}, "line 3: a result is missing or infeasible for B on b"),
        (LONG + "d,A,1,5\n", {}, "no result for B on d"),
        (with_column(LONG, "feasible", "False", *["True"] * 17), {}, "infeasible for A on a"),
        (with_column(WIDE, "C", "", "", ""), {"incomplete": "drop"}, "no result at all for C"),
        (with_column(WIDE, "C", "timeout", 5, "timeout"), {}, "'timeout' is not a number"),
        (WIDE.replace("23", "1e308"), {}, "beyond the limit"),
        (with_column(WIDE, "R", 10, 0, 25), {"reference": "R"}, "line 3: R is 0 for instance b"),
        (with_column(WIDE, "R", 10, "", 25), {"reference": "R"}, "R is missing for instance b"),
        (with_column(LONG, "reference", *range(1, 19)), {}, "reference is both 1 and 6 for instance a"),
        (with_column(WIDE, "optimum", 20, 25, 50), {}, "say --maximize"),
        (LONG.replace("objective", "profit"), {}, "say --maximize"),
        (with_column(LONG, "sense", *["min", "max"] * 9), {}, "holds min and max"),
        (with_column(LONG, "sense", *["min"] * 18), {"maximize": True}, "the opposite"),
        (LONG + "a,A,1,99\n", {}, "line 20: A on a has another result for seed 1 at"),
        (LONG.replace("instance", "graph"), {}, "no column 'instance', but there is graph"),
        (LONG.replace("objective", "z"), {}, "--objective"),
        (LONG.replace("b,B,2", ",B,2"), {}, "the name is missing"),
        (WIDE.partition("\n")[2], {}, "seems to have no header"),
        (WIDE.replace("B", "A"), {}, "2 columns named 'A'"),
        ("instance,A\na,1\nb,2\n", {}, "1 algorithm(s)"),
        (WIDE, {"reference": "LB"}, "no column 'LB'"),
        (WIDE, {"control": "C"}, "no algorithm 'C'"),
        (WIDE, {"alpha": 5}, "alpha cannot be 5"),
        (WIDE, {"maximise": True}, "did you mean 'maximize'"),
    ],
)
def test_the_cause_is_named(compare, text, options, message):
    with pytest.raises(InputError) as error:
        compare(text, **options)
    assert message in str(error.value)


def test_any_table_gives_every_output_or_a_clear_error():
    rng, compared = random.Random(1), 0
    numbers = [0, 0, 1, 2, 2, 3, -1, 0.1, 1e-320, 1e-90, 1e99, -1e99, 2**60]
    choices = {
        "maximize": [None, True, False],
        "incomplete": ["drop"],
        "post_hoc": ["wilcoxon"] * 4 + ["sign", "nemenyi", "conover", "mean-rank"],
        "zeros": ["drop", "pratt", "split"],
        "method": ["auto", "normal"],
        "reduce": ["mean", "median", "best"],
        "alternative": ["two-sided", "less"],
        "alpha": [0.05, 0.5, 1e-9],
        "control": ["", "", "A"],
        "factor": [(), (), ("algorithm",), ("seed",)],
    }
    for _ in range(TRIALS):
        pool = rng.sample([*numbers, None], rng.randint(1, 5))
        references = [rng.choice(numbers) for _ in range(rng.randint(1, 7))]
        extra = rng.choice(["reference", "sense of nothing", "seconds"])
        runs = itertools.product(enumerate(references), "ABCD"[: rng.randint(1, 4)], range(rng.randint(1, 3)))
        rows = [
            {"instance": i, "algorithm": a, "seed": s, "objective": rng.choice(pool), extra: reference}
            for (i, reference), a, s in runs
        ]
        with contextlib.suppress(InputError), warnings.catch_warnings(action="error"):
            comparison = hs.compare(rows, **{name: rng.choice(values) for name, values in choices.items()})
            for form in "json", "text":
                assert not re.search(r"\b(nan|inf)\b", hs.render(comparison, form, explain=True))
            compared += 1
    assert compared > TRIALS / 4
