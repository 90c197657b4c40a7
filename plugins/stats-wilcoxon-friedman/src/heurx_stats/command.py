"""`heurx compare`."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from heurx.cli.output import click_options
from heurx.errors import InputError, PluginError
from heurx.files import check_writable, write_atomically
from heurx.plugins import installed
from heurx_stats.settings import Settings

_BY_SUFFIX = {".json": "json", ".md": "markdown", ".tex": "latex"}
_PATH = click.Path(path_type=Path)


@click.command("compare", params=click_options(Settings))
@click.argument("results", nargs=-1, required=True, type=_PATH)
@click.option("--explain", is_flag=True, help="Show the working: differences, ranks, sums, critical values.")
@click.option("--paper", is_flag=True, help="Give only a table for a paper, in LaTeX or Markdown.")
@click.option("--format", "form", type=click.Choice(["text", *_BY_SUFFIX.values()]), help="Default: text.")
@click.option("--json", "as_json", is_flag=True, help="Short for --format json.")
@click.option("--output", type=_PATH, help="Write to this file; .json, .md and .tex imply the format.")
@click.option("--plot", type=_PATH, help="Draw the comparison into this file. Needs heurx-report.")
def command(
    results: tuple[Path, ...],
    explain: bool,
    paper: bool,
    form: str | None,
    as_json: bool,
    output: Path | None,
    plot: Path | None,
    **options: Any,
) -> None:
    """Say which algorithm is better, and how surely.

    RESULTS are tables (CSV, xlsx or Markdown, with a column per algorithm or a row per run), studies' folders
    or run files, in any mix.
    Seeds are reduced per instance; then come Friedman's test and Wilcoxon's, with Holm's adjustment.
    """
    if as_json and form not in (None, "json"):
        raise InputError(f"--json contradicts --format {form}", "give one of them")
    _check_outputs([path for path in (output, plot) if path], results)
    draw = _plotter(plot) if plot else None

    from heurx_stats import compare, paper_table, render

    comparison = compare(results, **options)
    form = "json" if as_json else form or _BY_SUFFIX.get(output.suffix.lower() if output else "", "text")
    if paper:
        text = paper_table(comparison, "markdown" if form == "text" else form)
    else:
        text = render(comparison, form, explain=explain)
    if output:
        write_atomically(output, text)
    if as_json or not output:
        click.echo(text, nl=False)
    if draw:
        draw(comparison, plot)


def _check_outputs(outputs: list[Path], inputs: tuple[Path, ...]) -> None:
    taken = {path.resolve() for path in inputs}
    behind = list(_files_behind(inputs)) if any(path.exists() for path in outputs) else []
    for path in outputs:
        if path.resolve() in taken or (path.exists() and path.resolve().parent in taken and _is_stored(path)):
            raise InputError(
                f"writing {path} would overwrite results or another output", "choose another name"
            )
        check_writable(path, [*inputs, *behind])
        taken.add(path.resolve())


def _files_behind(inputs: tuple[Path, ...]) -> Iterator[Path]:
    """A source may name the files that its results came from, such as a study's own file."""
    for source in installed().entries("heurx_result_sources"):
        with suppress(PluginError):
            yield from (
                file for path in inputs for file in getattr(source.load(), "inputs", lambda _: ())(path)
            )


def _is_stored(path: Path) -> bool:
    """Whether a file in a folder of results may be one of them, and not an earlier text or picture."""
    return path.suffix.lower() not in (".txt", ".md", ".tex", ".png", ".svg", ".pdf")


def _plotter(path: Path) -> Any:
    if not installed().has("heurx_comparison_plots", "comparison"):
        folders = "./core ./plugins/report ./plugins/study ./plugins/stats-wilcoxon-friedman"
        fix = f"in a checkout of heurx, run: pip install {folders}"
        raise PluginError("--plot needs the distribution heurx-report, which is missing or broken", fix)
    draw = installed().find("heurx_comparison_plots", "comparison").load()
    if hasattr(draw, "check"):
        draw.check(path)
    return draw
