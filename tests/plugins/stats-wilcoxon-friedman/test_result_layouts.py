"""One table of results in every layout, as a file and as a frame: the clean result, or a named cause."""

import io

import numpy as np
import pandas as pd
import pytest

import heurx
import heurx_stats as hs
from heurx.errors import InputError

NAMES = ("sa", "tabu", "ga")


def lines(header, *rows):
    return "".join(",".join(map(str, row)) + "\n" for row in [header.split(","), *rows])


def layouts(rng):
    """The means, and each way to write them with the options that it needs."""
    n = rng.integers(6, 12)
    means = (rng.integers(200, 9000, (n, 1)) * rng.uniform(1, 1.2, (n, 3))).round(1)
    spreads, sizes = rng.uniform(1, 40, (n, 3)).round(1), rng.choice([10, 30], n)
    each = [(f"f{i + 1}", means[i].tolist(), spreads[i].tolist(), sizes[i]) for i in range(n)]

    def wide(header, cells, *more):
        return lines(header, *([name, *cells(m, s, size)] for name, m, s, size in each), *more)

    def cell(form):
        return wide("instance,sa,tabu,ga", lambda m, s, _: map(form.format, m, s))

    def pairs(m, s, _):
        return [value for both in zip(m, s, strict=True) for value in both]

    def long(header, rows):
        cells = ((name, *both) for name, m, s, _ in each for both in zip(NAMES, m, s, strict=True))
        return lines(header, *(row for found in cells for row in rows(*found)))

    def by_rows(header, repeated):
        rows = (([name, "Mean", *m], [name * repeated, "Std.", *s]) for name, m, s, _ in each)
        return lines(header, *(row for both in rows for row in both))

    plain = cell("{}")
    markdown = "".join(f"| {row.replace(',', ' | ')} |\n" for row in cell("**{}** ± {}").splitlines())
    return means, {
        "wide": (plain, {}),
        "long": (long("dataset_name,algorithm_name,cost", lambda i, a, m, s: [(i, a, m)]), {}),
        **{form: (cell(form), {}) for form in ("{} ± {}", "{}+/-{}", "{} ({})", "{}%", "{:.5e} (+)", "{}*")},
        "markdown": (
            "# Results\n\nSome prose.\n\n" + markdown.replace("\n", "\n|:--|--:|---|---|\n", 1) + "\nEnd.",
            {},
        ),
        "known descriptor": (wide("function,Dim,sa,tabu,ga", lambda m, s, size: [size, *m]), {}),
        "unknown descriptor": (wide("function,k,sa,tabu,ga", lambda m, s, size: [size, *m]), {"ignore": "k"}),
        "suffixes": (wide("instance,sa_mean,sa_std,tabu_mean,tabu_std,ga_mean,ga_std", pairs), {}),
        "prefixes": (wide("instance,avg (sa),sd (sa),avg (tabu),sd (tabu),avg (ga),sd (ga)", pairs), {}),
        "times": (wide("instance,sa,sa time (s),tabu,tabu time (s),ga,ga time (s)", pairs), {}),
        "bare deviations": (wide("instance,sa,std,tabu,std,ga,std", pairs), {}),
        "best and mean": (wide("instance,saMean,saBest,tabuMean,tabuBest,gaMean,gaBest", pairs), {}),
        "two results": (
            wide("instance,sa cost,sa gap,tabu cost,tabu gap,ga cost,ga gap", pairs),
            {"measure": "cost"},
        ),
        "two rows": ("instance,sa,,tabu,,ga,\n" + wide(",mean,std,mean,std,mean,std", pairs), {}),
        "two full rows": (
            ",sa,sa,tabu,tabu,ga,ga\n" + wide("instance,avg,time,avg,time,avg,time", pairs),
            {},
        ),
        "three rows": (
            ",sa,sa,tabu,tabu,ga,ga\n,mean,std,mean,std,mean,std\n" + wide("instance,,,,,,", pairs),
            {},
        ),
        "measures above": (
            ",Mean,,,Std,,\n" + wide("instance,sa,tabu,ga,sa,tabu,ga", lambda m, s, _: m + s),
            {},
        ),
        "unknown measures": ("instance,sa,,tabu,,ga,\n" + wide(",R2,D,R2,D,R2,D", pairs), {"measure": "r2"}),
        "rows of measures": (by_rows("function,metric,sa,tabu,ga", repeated=True), {}),
        "measures in names": (
            by_rows("function,sa,tabu,ga", True).replace(",Mean", " mean").replace(",Std.", " sd"),
            {},
        ),
        "gaps beside": (wide("instance,sa,Gap,tabu,Gap,ga,Gap", pairs), {}),
        "merged names": (by_rows("function,,sa,tabu,ga", repeated=False), {}),
        "indicators": (
            long(
                "Algorithm,Problem,ExecutionId,IndicatorName,IndicatorValue",
                lambda i, a, m, s: [(a, i, 0, "IGD", m), (a, i, 0, "EP", s), (a, i, 0, "Time", s)],
            ),
            {"measure": "IGD"},
        ),
        "summaries": (
            plain + "Avg. rank,1,2,3\nW/T/L,5/0/1,-,1/2/3\n# best,4,2,0\np-value,0.1,0.2,0.3\n",
            {},
        ),
        "unknown summary": (plain + "Keskiarvo," + ",".join(map(str, means.mean(axis=0).round(1))), {}),
    }


@pytest.mark.parametrize("seed", range(4))
def test_every_layout_gives_the_means_or_asks_for_its_option(tmp_path, seed):
    means, forms = layouts(np.random.default_rng(seed))
    for name, (text, options) in forms.items():
        (tmp_path / "r.csv").write_text(text, "utf-8")
        (tmp_path / "pt.csv").write_text(text.replace(",", ";").replace(".", ","), "utf-8")
        frames = (
            [] if name == "markdown" else [pd.read_csv(io.StringIO(text), index_col=c) for c in (None, 0)]
        )
        for source in tmp_path / "r.csv", tmp_path / "pt.csv", *frames:
            scores = hs.compare(source, **{k: [v] if k == "ignore" else v for k, v in options.items()}).scores
            assert (scores.algorithms, scores.values.tolist()) == (NAMES, means.tolist()), name
            for option in options:
                with pytest.raises(InputError, match=f"--{option}"):
                    hs.compare(source)


@pytest.fixture
def compare(tmp_path):
    def run(text, **options):
        (tmp_path / "r.csv").write_text(text, "utf-8")
        return hs.compare(tmp_path / "r.csv", **options)

    return run


def test_a_frame_with_two_levels_or_numbers_for_headings():
    frame = pd.DataFrame(np.arange(7)[:, None] * 10 + [1, 9, 2, 1], index=list("abcdefg"))
    frame.columns = pd.MultiIndex.from_product([["sa", "ga"], ["mean", "std"]])
    assert hs.compare(frame).winner == "sa"
    assert hs.compare(pd.DataFrame(frame.to_numpy()[:, ::2], list("abcdefg"), [100, 200])).winner == "100"


def test_a_wide_table_of_runs_with_two_descriptors_asks_for_its_instances(compare):
    rng = np.random.default_rng(0)
    runs = [
        (size, radius, *rng.uniform(50, 60, 2)) for size in (20, 40) for radius in (0.1, 0.2) for _ in "abc"
    ]
    for header in "size,radius,sa,ga", "alpha,radius,sa,ga":
        with pytest.raises(InputError, match="--instance"):
            compare(lines(header, *runs))
    with pytest.raises(InputError, match="--instance"):
        compare(lines("size,radius,sa,ga", *runs), only=["sa", "ga"], ignore=["radius"])
    found = compare(lines("size,radius,sa,ga", *runs), instance="size,radius")
    assert found.reading == "Read 2 algorithms (sa, ga), 4 instance(s) and 24 runs."
    assert found.reading in hs.render(found)


def test_a_function_at_two_dimensions_is_two_instances(compare):
    found = compare(lines("function,dim,sa,ga", ("f1", 10, 1, 2), ("f1", 30, 5, 4)))
    assert found.scores.instances == ("f1 (dim 10)", "f1 (dim 30)")


@pytest.mark.parametrize(
    "header", ["best-first,min-conflicts,k-means", "hc_first,hc_best,2-opt", "Max-Min AS,Mean shift,SA"]
)
def test_algorithms_may_have_such_words_in_their_names(compare, header):
    rows = [("sum squares", 1, 2, 3), ("median5", 2, 3, 4)]
    scores = compare(lines(f"instance,{header}", *rows)).scores
    assert (scores.algorithms, len(scores.instances)) == (tuple(header.split(",")), 2)


def test_percentages_are_not_measured_from_an_optimum(compare):
    found = compare("instance,optimum,sa,ga\na,426,1.5%,2%\nb,7542,0%,3%\n")
    assert found.scores.tested.tolist() == [[1.5, 2], [0, 3]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("instance,sa,ga\na,410,2%\nb,523,3%\n", "percentages in ga"),
        ("instance,best,sa,ga\na,1,2,3\nb,1,3,4\n", "'best' may be an algorithm"),
        ("instance,run1,run2\na,1,2\nb,3,4\n", "seems to be a run"),
        ("instance,sa_acc,ga_acc\na,1,2\nb,3,4\n", "--maximize"),
        ("f,metric,sa,ga\na,HV,1,2\na,Time,3,4\n", "--maximize"),
        ("instance,kind,sa,ga\na,foo,1,2\na,bar,3,4\n", "differ in 'kind'"),
        (
            "instance,algorithm,kind,value\na,sa,foo,1\na,sa,bar,2\na,ga,foo,3\na,ga,bar,4\n",
            "differ in 'kind'",
        ),
        ("|i|a|b|\n|-|-|-|\n|x|1|2|\n\n|i|a|b|\n|-|-|-|\n|x|1|2|\n", "several tables"),
    ],
)
def test_two_readings_are_named(compare, text, message):
    with pytest.raises(InputError, match=message):
        compare(text)


def test_several_sources_at_once(tmp_path):
    items = [{"profits": [3, 4, 5 + k], "weights": [2, 3, 4], "capacity": 5} for k in (0, 9)]
    (tmp_path / "runs").mkdir()
    for name, data in zip("ab", items, strict=True):
        (tmp_path / f"{name}.txt").write_text(f"3 5\n3 2\n4 3\n{data['profits'][2]} 4\n")
        with heurx.interpreted():
            result = heurx.compose("knapsack", "tabu", tmp_path / f"{name}.txt").run(
                max_evaluations=50, seed=1
            )
        result.save(tmp_path / "runs" / f"{name}.json")
    (tmp_path / "greedy.csv").write_text("instance;profit\nA;6,5\nB;13\n")
    sources = [
        tmp_path / "runs",
        tmp_path / "greedy.csv",
        pd.DataFrame({"instance": ["b", "a"], "cp": [14, 7]}),
    ]
    found = hs.compare(sources)
    assert (found.scores.algorithms, found.scores.maximize) == (("tabu", "greedy", "cp"), True)
    assert found.scores.values.tolist() == [[7, 6.5, 7], [14, 13, 14]]
    assert hs.compare(sources, ignore=["cp"]).ranking == ("tabu", "greedy")
    (tmp_path / "greedy.csv").write_text("instance;profit\nA;6,5\nB;\n")
    with pytest.raises(InputError, match=r"greedy\.csv, line 3: a result is missing"):
        hs.compare(sources)
    with pytest.raises(InputError, match=r"greedy\.csv has no column 'seconds'"):
        hs.compare(sources, objective="seconds")
