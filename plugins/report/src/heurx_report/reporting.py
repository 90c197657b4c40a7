"""From a study's folder to its report."""

import os
from pathlib import Path

from heurx.errors import InputError
from heurx.files import check_writable, write_atomically
from heurx.options import configure
from heurx_report.analysis.experiment import Experiment
from heurx_report.figures.files import encoded
from heurx_report.figures.style import styled
from heurx_report.page.blocks import Code, Picture
from heurx_report.page.rendering import page
from heurx_report.page.sections import sections_of
from heurx_report.settings import Settings
from heurx_study import Study


def report(
    folder: str | os.PathLike[str], output: str | os.PathLike[str] | None = None, **options: object
) -> Path:
    """Write a study's report, by default as `report.html` in its folder, and return the path.

    The figures also go into a folder beside it, such as `report-figures`. The keywords are the fields of
    `Settings`.
    """
    given = {name: value for name, value in options.items() if value is not None}
    settings = configure(Settings(), given, "report")
    with Study(folder, settings.launch) as study:
        path = Path(output).expanduser() if output else study.folder / "report.html"
        if path.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"the report is a web page, so it cannot be {path}", "end its name in .html")
        inputs, figures = study.inputs(), path.with_name(f"{path.stem}-figures")
        check_writable(path, inputs)
        sections = sections_of(Experiment(study, settings))
        pictures = [block for blocks in sections.values() for block in blocks if isinstance(block, Picture)]
        svgs, files = _drawn(pictures, settings.figures)
    codes = (block for blocks in sections.values() for block in blocks if isinstance(block, Code))
    files |= {
        code.file: code.text.encode(errors="replace")
        for code in codes
        if code.file and settings.figures != "none"
    }
    for name in files:
        check_writable(figures / name, inputs)
    write_atomically(path, page(f"{study.folder.resolve().name}: {study.launch.problem}", sections, svgs))
    for name, content in files.items():
        write_atomically(figures / name, content)
    return path


def _drawn(pictures: list[Picture], form: str) -> tuple[dict[str, bytes], dict[str, bytes]]:
    """Each picture as SVG for the page, and in `form` by the name of its file."""
    svgs, files = {}, {}
    with styled():
        for picture in pictures:
            figure = picture.draw()
            svg = svgs[picture.name] = encoded(figure, "svg")
            if picture.draw_narrow:
                svgs[f"{picture.name} narrow"] = encoded(picture.draw_narrow(), "svg")
            if form != "none":
                files[f"{picture.name}.{form}"] = svg if form == "svg" else encoded(figure, form)
    return svgs, files
