"""Headers, numbers and errors: a table is read right, or refused with the cause."""

import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from heurx.errors import InputError
from heurx.files import grid, parse_table


def values(text, **options):
    table = parse_table(text, "t.csv", **options)
    return [column.numbers().tolist() for column in table.columns if column.is_numeric]


@pytest.mark.parametrize(
    "text",
    [
        "1.5,2\n3,4\n",
        "1,5;2\n3;4\n",
        "1,5 2\n3 4\n",
        "City 1, 1.5, 2\nCity 2, 3, 4\n",
        "Cidades\n1,5;2\n3;4\n",
        "Cidades, 2024\nA;1,5;2\nB;3;4\n",
        "# my cities\n1.5 2\n3 4\n",
    ],
)
def test_no_row_is_lost_without_a_header(text):
    assert not parse_table(text, "t.csv").has_header
    assert values(text) == [[1.5, 3], [2, 4]]


@pytest.mark.parametrize("text", ["# lat lon\n1 2\n", "# lat,lon\n1,2\n", "Author,Ana\nlat,lon\n1,2\n"])
def test_expected_names_settle_the_header(text):
    assert parse_table(text, "t.csv", expect=["lat", "lon"]).column("lat").numbers().tolist() == [1]


def test_a_comma_in_the_title_does_not_choose_the_separator():
    assert values("Resultados, 2024\nnome;custo\na;1,5\nb;2,5\n") == [[1.5, 2.5]]


def test_a_header_of_numbers_can_be_stated():
    assert parse_table("Title\ninstance,0.9,0.95\na,1,2\n", "t", header=True).names == [
        "instance",
        "0.9",
        "0.95",
    ]


def test_training_data_with_gaps_and_text():
    table = parse_table("M,?,1,yes\nF,2.5,,no\nM,3,NA,no\nF,4,5,yes\n", "t.csv")
    assert (table.has_header, len(table)) == (False, 4)
    assert [column.is_numeric for column in table.columns] == [False, True, True, False]
    np.testing.assert_array_equal(table.columns[1].numbers(allow_missing=True), [np.nan, 2.5, 3, 4])


def test_tables_of_text_alone():
    assert parse_table("colour,class\nred,a\nblue,b\n", "t").has_header
    assert not parse_table("red,a\nblue,b\nred,b\n", "t").has_header


def test_rows_above_the_header_are_kept():
    (capacity,) = parse_table("Capacidade;50,5\nlucro;peso\n1;2\n", "t").preamble
    assert (capacity.name, capacity.exact().tolist()) == ("Capacidade", [50.5])


def test_a_last_row_that_is_only_named_total_stays():
    assert values("firm,profit\nShell,5\nGalp,2\nTotal,4\n") == [[5, 2, 4]]


def test_integers_are_exact():
    table = parse_table(f"a,b,c\n{2**62 + 1},{2**63},1.5\n1e3,1,2\n", "t")
    assert table.column("a").exact().tolist() == [2**62 + 1, 1000]
    assert table.column("c").exact().tolist() == [1.5, 2]
    with pytest.raises(InputError, match="cannot be held exactly"):
        table.column("b").integers()
    with pytest.raises(InputError, match=r"line 2, column 'c': '1\.5' is not a whole"):
        table.column("c").integers()


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("x;y\n1,234;2\n", 1.234),
        ("x;y\n1.234;2.5\n", 1.234),
        ("x;y\n1.234;0.125\n", 1.234),
        ("x;y\n1.234;1.234,5\n", 1234),
        ("x;y\n1.234;1.234.567\n", 1234),
        ("x\ty\n1.234\t2\n5.678\t3\n", 1.234),
        ("x,y\n1.234,2\n5,3\n", 1.234),
    ],
)
def test_other_cells_settle_a_value_with_two_readings(text, first):
    assert values(text)[0][0] == first


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x;y\n5;6\n1.234;2\n", "t.csv, line 3, column 'x': '1.234' is ambiguous"),
        ("x;y\n1.234;2,5\n", "'1.234' is ambiguous"),
        ("x;y\n1,234;2.5\n", "'1,234' is ambiguous"),
        ('x,y\n"1,234",2\n', "'1,234' is ambiguous"),
        ("x\ty\n1,234\t2\n", "'1,234' is ambiguous"),
        ("x\ty\n1.234\t2\n987\t3\n", "'1.234' is ambiguous"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", "line 2: there are 4 cells where the table has 2 columns"),
        ("x y\n1 2\n3\n4 5\n", "line 3: there are 1 cells"),
        ("x,y\n\n1,2\n3,4\n5,1O\n7,8\n", "line 5, column 'y': '1O' is not a number"),
        ("x,y\n1,2\n3\n", "line 3, column 'y': the value is missing"),
        ("x,y\n1,NaN\n3,4\n", "line 2, column 'y': the value is missing"),
        ("x,y\n1,inf\n3,4\n5,6\n", "'inf' is not a number"),
        ("x,y\n1,1_0\n3,4\n5,6\n", "'1_0' is not a number"),
        ("x,y\n1,1e999\n", "'1e999' is too large"),
        ("abc,2\n3,4\n5,6\n7,8\n", "line 1, column '1': 'abc'"),
        ("1,2\n3,4\nx,y\n5,6\n7,8\n9,1\n", "line 3, column '1': 'x'"),
        (",A,B\na,timeout,error\nb,1,2\nc,3,4\nd,5,6\n", "line 2, column 'A': 'timeout'"),
        ('n,x\n"two\nlines",1\nb,2\nc,3\nd,?\n', "line 6"),
        ('n,x\na,1\n"b,2\nc,3\n', "line 3: a quotation mark"),
        (" \n\n", "t.csv is empty"),
    ],
)
def test_the_cause_is_named(text, message):
    with pytest.raises(InputError) as error:
        values(text)
    assert message in str(error.value)


def test_finding_columns():
    table = parse_table("a,A,Nº b,nob\n1,2,3,4\n", "t.csv")
    assert table.column("A").cells == ["2"]
    assert table.find("c") is None
    with pytest.raises(InputError, match="2 columns named 'NOB'"):
        table.find("NOB")
    with pytest.raises(InputError, match="no column 'c': its columns are 'a', 'A'"):
        table.column("c")


def test_the_limit_on_cells(monkeypatch):
    monkeypatch.setattr(grid, "MAX_CELLS", 100)
    assert len(parse_table("1,2\n" * 50, "t")) == 50
    with pytest.raises(InputError, match="limit of 100 cells"):
        parse_table("1,2\n" * 51, "t")


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(
    rows=st.lists(st.tuples(*[st.integers(-(10**7), 10**7)] * 2), min_size=1, max_size=5),
    decimals=st.integers(0, 4),
    style=st.sampled_from([",.", ";,", ";.", "\t.", "\t,", " .", " ,"]),
    above=st.sampled_from(["", "x{0}y\n", "Some title here\n\nx{0}y\n"]),
)
def test_a_table_is_read_exactly_or_called_ambiguous(rows, decimals, style, above):
    cells = [[f"{value / 10**decimals:.{decimals}f}" for value in row] for row in rows]
    text = above.format(style[0]) + "\n".join(
        style[0].join(c.replace(".", style[1]) for c in r) for r in cells
    )
    try:
        assert values(text) == np.array(cells, dtype=float).T.tolist()
    except InputError as error:
        assert decimals == 3
        assert "ambiguous" in str(error)


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.sampled_from([*'01.,;\t |\n\n"-e?x#', "# ", "234", "sep=", "\u00a0", "\u2212"]), max_size=30)
)
def test_any_text_gives_finite_numbers_or_a_clear_error(pieces):
    with contextlib.suppress(InputError):
        table = parse_table("".join(pieces), "t")
        assert all(len(column.cells) == len(table) > 0 for column in table.columns)
        assert all(np.isfinite(column.exact()).all() for column in (*table.columns, *table.preamble))
