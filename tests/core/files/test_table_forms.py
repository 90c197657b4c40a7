"""Each way of saving one table gives that table."""

import gzip
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from heurx.errors import InputError
from heurx.files import read_table

CLEAN = "Cidade,Preço,Peso total\nSão Paulo,1.5,1200\nÉvora,-2.25,7\nBraga,1234.125,30\n"
PORTUGUESE = CLEAN.replace(",", ";").replace(".", ",")
ROWS = [
    ["Cidade", "Preço", "Peso total"],
    ["São Paulo", 1.5, 1200],
    ["Évora", -2.25, 7],
    ["Braga", 1234.125, 30],
]
FORMS = {
    "clean": CLEAN.encode(),
    "semicolons and decimal commas": PORTUGUESE.encode(),
    "semicolons and decimal points": CLEAN.replace(",", ";").encode(),
    "thousands separators": PORTUGUESE.replace("1234", "1.234").replace("1200", "1.200").encode(),
    "thousands spaces": PORTUGUESE.replace("1234", "1\u00a0234").replace("1200", "1 200").encode(),
    "quoted thousands": CLEAN.replace("1234.125", '"1,234.125"').replace("1200", '"1,200"').encode(),
    "quoted decimal commas": ('"' + PORTUGUESE.replace(";", '","').replace("\n", '"\n"')[:-1]).encode(),
    "tabs": CLEAN.replace(",", "\t").encode(),
    "bars": CLEAN.replace(",", " | ").encode(),
    "spaces": 'Cidade  Preço "Peso total"\n"São Paulo" 1.5 1200\nÉvora -2.25 7\nBraga 1234.125 30\n'.encode(),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16 with tabs and decimal commas": PORTUGUESE.replace(";", "\t").encode("utf-16"),
    "Windows-1252": PORTUGUESE.encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "title": f"Cidades do país\n{CLEAN}".encode(),
    "title with other separators": f"Cidades, vilas, aldeias\nAno: 2024, Maio\n\n{PORTUGUESE}".encode(),
    "padded title": f"Cidades;;\nAno;2024;\n;;\n{PORTUGUESE}".encode(),
    "comments": f"# made by, for, with\n# 1 2 3\n{CLEAN}".encode(),
    "empty rows": PORTUGUESE.replace("\n", "\n\n;;\n \n").encode(),
    "empty columns": "".join(f";{line};;\n" for line in PORTUGUESE.splitlines()).encode(),
    "case and spaces": CLEAN.replace("Cidade,Preço,Peso total", " CIDADE , preco,PESO_TOTAL ").encode(),
    "separator hint": f"sep=;\n{PORTUGUESE}".encode(),
    "typographic minus": CLEAN.replace("-", "\u2212").encode(),
    "row of totals": f"{PORTUGUESE}Total;;1237\n".encode(),
    "code fence": f"```csv\n{CLEAN}```\n".encode(),
    "gzip": gzip.compress(CLEAN.encode()),
}


def assert_is_the_table(table):
    assert len(table.columns) == 3
    assert list(table.column("cidade").cells) == ["São Paulo", "Évora", "Braga"]
    assert table.column("price", "preco").numbers().tolist() == [1.5, -2.25, 1234.125]
    assert table.column("peso total").integers().tolist() == [1200, 7, 30]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("form", FORMS)
def test_text_forms(tmp_path, form):
    (tmp_path / "t.csv").write_bytes(FORMS[form])
    assert_is_the_table(read_table(tmp_path / "t.csv"))


def test_xlsx_with_a_title_and_margins(tmp_path):
    table = read_table(
        workbook(tmp_path / "t.xlsx", a=[[], [None, "Título"], [], *([None, *r] for r in ROWS)])
    )
    assert_is_the_table(table)
    assert table.columns[0].place(0).endswith("t.xlsx, row 5")


def test_a_workbooks_numbers_are_never_ambiguous_but_its_text_can_be(tmp_path):
    table = read_table(workbook(tmp_path / "t.xlsx", a=[["x", "y"], [1.234, "1,234"], [2, 3]]))
    assert table.column("x").numbers().tolist() == [1.234, 2]
    with pytest.raises(InputError, match="'1,234' is ambiguous"):
        table.column("y").numbers()


def test_several_sheets_need_a_choice(tmp_path):
    path = workbook(tmp_path / "t.xlsx", old=[["x"], [1]], new=ROWS)
    assert_is_the_table(read_table(path, sheet="new"))
    with pytest.raises(InputError, match="several sheets: 'old', 'new'"):
        read_table(path)
    with pytest.raises(InputError, match="did you mean 'new'"):
        read_table(path, sheet="neww")


def test_a_stray_far_cell_is_refused_before_it_takes_the_memory(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="limit"):
        read_table(tmp_path / "t.xlsx")


def test_damaged_workbooks(tmp_path):
    whole = workbook(tmp_path / "t.xlsx", a=ROWS).read_bytes()
    (tmp_path / "cut.xlsx").write_bytes(whole[:-99])
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as archive:
        archive.writestr("t.csv", CLEAN)
    for name in "cut.xlsx", "other.zip":
        with pytest.raises(InputError, match="as a workbook"):
            read_table(tmp_path / name)


def test_data_in_memory():
    frame = pd.DataFrame(ROWS[1:], columns=ROWS[0])
    for data in frame, frame.set_index("Cidade"), frame.to_dict("list"), frame.to_dict("records"), ROWS:
        assert_is_the_table(read_table(data))
    assert read_table(np.array([[1.234, 2], [3, 4]])).columns[0].numbers().tolist() == [1.234, 3]
    assert read_table(pd.DataFrame({"x": [1, None]}, dtype="Int64")).columns[0].missing.tolist() == [
        False,
        True,
    ]


@pytest.mark.parametrize("data", [5, None, ["a,b", "1,2"], {"x": 1}, {"x": [1], "y": [1, 2]}, {}, {"x": []}])
def test_data_that_is_no_table(data):
    with pytest.raises(InputError):
        read_table(data)
