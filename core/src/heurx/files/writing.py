"""Writes that leave either the old file or the whole new one."""

import csv
import errno
import io
import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from heurx.errors import InputError
from heurx.files.reading import at_home

# Where a spreadsheet would see a formula, also one that splits its rows at semicolons.
_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[ \"]*[=+\-@\t\r])")


def as_text(cell: str) -> str:
    """Text that a spreadsheet would compute gets an apostrophe in front."""
    return _FORMULA.sub("'", cell)


def csv_text(rows: Iterable[Iterable[object]], separator: str = ",") -> str:
    """Rows as delimited text, in which text stays text and floats have 15 digits."""
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return stream.getvalue()


def _cell(value: object) -> object:
    return (
        as_text(value) if isinstance(value, str) else f"{value:.15g}" if isinstance(value, float) else value
    )


def check_writable(path: str | os.PathLike[str], inputs: Iterable[str | os.PathLike[str]] = ()) -> None:
    """Fail now if `write_atomically(path, ...)` would, or if that would replace one of the `inputs` under any
    of its names, so that no work is done in vain. Changes nothing.
    """
    with _explained(path):
        if not _is_stream(path):
            target = _target(path)
            existing = (at_home(name) for name in inputs if os.path.isfile(at_home(name)))  # noqa: PTH113
            if target.exists() and any(map(target.samefile, existing)):
                raise InputError(f"{path} is an input, and would be overwritten", "choose another name")
            if target.exists():
                # This changes nothing, but on Windows it fails while another program has the file open.
                target.replace(target)
            nearest = next(folder for folder in target.parents if folder.exists())
            with _draft(nearest) as draft:
                draft.touch(exist_ok=False)


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Replace the file by `content`, text as UTF-8. Missing folders are made; links and permissions stay."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    with _explained(path):
        if _is_stream(path):
            with at_home(path).open("ab") as stream:
                stream.write(data)
            return
        target = _target(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        with _draft(target.parent) as draft:
            with draft.open("xb") as file:
                if target.exists():
                    shutil.copymode(target, draft)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)


def _is_stream(path: str | os.PathLike[str]) -> bool:
    """Pipes and devices, such as /dev/stdout, must be written to and not replaced."""
    named = at_home(path)
    inherited = str(named).startswith(("/dev/stdout", "/dev/stderr", "/dev/fd/"))
    return inherited or named.is_fifo() or named.is_char_device()


def _target(path: str | os.PathLike[str]) -> Path:
    target = Path(os.path.realpath(at_home(path)))
    if target.is_dir():
        raise OSError(errno.EISDIR, "it is a folder")
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "it is read-only")
    return target


@contextmanager
def _draft(folder: Path) -> Iterator[Path]:
    draft = folder / f".heurx-{secrets.token_hex(8)}.tmp"
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _explained(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        fix = (
            "name a file that no other program has open, in a folder that you can write to and that has room"
        )
        raise InputError(f"cannot write {path}: {error.strerror}", fix) from None
