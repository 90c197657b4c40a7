"""`heurx predict`."""

import csv
import io
import json
from pathlib import Path
from typing import Any

import click

from heurx.errors import InputError
from heurx.files import write_atomically
from heurx_mlp_training.model.storage import load_model

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@click.command()
@click.argument("model_file", metavar="MODEL", type=click.Path(path_type=Path))
@click.argument("rows_file", metavar="ROWS", type=click.Path(path_type=Path))
@click.option("--output", type=click.Path(path_type=Path), help="Write here, and not to standard output.")
@click.option("--probabilities", is_flag=True, help="Add a column with the probability of each class.")
@click.option(
    "--header/--no-header", default=None, help="Whether ROWS has a header row; found out by default."
)
@click.option("--sheet", help="The sheet of a workbook.")
@click.option("--json", "as_json", is_flag=True, help="Write one JSON object, and not CSV.")
def predict(
    model_file: Path,
    rows_file: Path,
    output: Path | None,
    probabilities: bool,
    header: bool | None,
    sheet: str | None,
    as_json: bool,
) -> None:
    """Predict each of ROWS with a saved MODEL. Where the rows have their targets, give the error too."""
    model = load_model(model_file)
    table = model.read(rows_file, header, sheet)
    if output and output.exists() and any(map(output.samefile, (model_file, rows_file))):
        raise InputError(f"--output {output} would overwrite an input", "name another file")
    report: dict[str, Any] = {"predictions": model.predict(table).tolist()}
    if probabilities:
        report |= {"labels": model.labels, "probabilities": model.probabilities(table).tolist()}
    report[model.error_name] = error = model.error(table)
    text = json.dumps(report) + "\n" if as_json else _as_csv(report, model.coding.target.names)
    if output:
        write_atomically(output, text)
    else:
        click.echo(text, nl=False)
    if error is not None and not as_json:
        click.echo(f"{model.error_name}: {error:.6g}", err=True)


def _as_csv(report: dict[str, Any], targets: list[str]) -> str:
    names = [f"predicted {name}" for name in targets] if len(targets) > 1 else ["prediction"]
    rows = [row if isinstance(row, list) else [_kept_as_text(row)] for row in report["predictions"]]
    if "labels" in report:
        names += [f"probability of {label}" for label in report["labels"]]
        rows = [row + shares for row, shares in zip(rows, report["probabilities"], strict=True)]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([names, *rows])
    return text.getvalue()


def _kept_as_text(cell: object) -> object:
    """A spreadsheet would run a label such as `=A1` as a formula."""
    return (
        f"'{cell}" if isinstance(cell, str) and len(cell) > 1 and cell.startswith(_FORMULA_STARTS) else cell
    )
