"""A file's bytes or text, with a bound on their size."""

import gzip
import os
import zlib
from pathlib import Path

from heurx.errors import InputError

MAX_BYTES = 256 * 2**20
"""The most that a file may hold, after decompression."""

_GZIP_MAGIC = b"\x1f\x8b"
_BLOCK = 2**20


def read_text(path: str | os.PathLike[str]) -> str:
    """The text of a plain or gzipped file in UTF-8, UTF-16 or Windows-1252. Lines end in a line feed."""
    return decode(read_bytes(path), str(path))


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    """The content of a file, decompressed if it is gzipped."""
    if "\0" in os.fspath(path):
        raise InputError(f"{os.fspath(path)!r} cannot be a file's name", "give the path of a readable file")
    blocks: list[bytes] = []
    try:
        with at_home(path).open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP_MAGIC) else file
            while block := stream.read(_BLOCK):
                if len(blocks) * _BLOCK + len(block) > MAX_BYTES:
                    raise too_large(str(path))
                blocks.append(block)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is a damaged gzip file: {error}", "download or compress it again") from None
    except OSError as error:
        raise InputError(
            f"cannot read {path}: {error.strerror}", "give the path of a readable file"
        ) from None
    return b"".join(blocks)


def decode(content: bytes, source: str) -> str:
    """A byte-order mark decides; otherwise valid UTF-8 is UTF-8, and the rest is Windows-1252."""
    from bs4.dammit import UnicodeDammit

    if not content:
        return ""
    # Statistical detectors misread short files with few accents; this tries the encodings in order.
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if "\0" in text:
        raise InputError(f"{source} is not a text file: it holds zero bytes", "save it as UTF-8 text")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def at_home(path: str | os.PathLike[str]) -> Path:
    """With a leading `~/` as the home folder. Other names that start with a tilde are ordinary ones."""
    return Path(path).expanduser() if Path(path).parts[:1] == ("~",) else Path(path)


def too_large(source: str) -> InputError:
    return InputError(
        f"{source} holds more than the limit of {MAX_BYTES // 2**20} MiB, counted after decompression",
        "check that it is the right file, or leave out what is not needed",
    )
