import gzip
import os
import stat

import pytest

from heurx.errors import InputError
from heurx.files import check_writable, read_text, reading, write_atomically

SHORT_PORTUGUESE = ["É", "à", "nº", "São Paulo;1,5", "preço €", "AÇÃO", "Guimarães “Sé”", "1\u00a0234", "x"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_short_portuguese_text_is_decoded(tmp_path, encoding, pack):
    for text in SHORT_PORTUGUESE:
        (tmp_path / "f").write_bytes(pack(text.encode(encoding)))
        assert read_text(tmp_path / "f") == text


def test_big_endian_utf16_and_every_line_end(tmp_path):
    (tmp_path / "f").write_bytes("\ufeffé\r\nb\rc\n".encode("utf-16-be"))
    assert read_text(tmp_path / "f") == "é\nb\nc\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [(gzip.compress(b"abc" * 99)[:-9], "damaged gzip"), (b"\x89PNG\0\0a", "not a text file")],
    ids=["cut gzip", "binary"],
)
def test_unreadable_content_is_named(tmp_path, content, cause):
    (tmp_path / "f").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_text(tmp_path / "f")


@pytest.mark.parametrize("name", ["absent", ".", "~$absent.xlsx"])
def test_a_path_that_is_no_file(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="cannot read"):
        read_text(name)


def test_the_limit_counts_decompressed_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_BYTES", 2**21)
    (tmp_path / "at").write_bytes(gzip.compress(b"1" * 2**21))
    (tmp_path / "over").write_bytes(gzip.compress(b"1" * (2**21 + 1)))
    assert len(read_text(tmp_path / "at")) == 2**21
    with pytest.raises(InputError, match="limit of 2 MiB"):
        read_text(tmp_path / "over")


def test_writing_makes_folders_and_checking_makes_nothing(tmp_path):
    path = tmp_path / "new folder" / "é.txt"
    check_writable(path)
    assert list(tmp_path.iterdir()) == []
    write_atomically(path, "ação\n")
    assert path.read_bytes() == "ação\n".encode()
    assert list(path.parent.iterdir()) == [path]


def test_writing_keeps_links_and_permissions(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert (real.read_bytes(), stat.S_IMODE(real.stat().st_mode)) == (b"new", 0o600)


def test_a_full_disk_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "f").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        write_atomically(tmp_path / "f", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_atomically(tmp_path / "pipe", "through")
    assert os.read(reader, 99) == b"through"
    os.close(reader)


@pytest.mark.parametrize("name", [".", "file/below", "x" * 300])
def test_unwritable_places_are_refused_early(tmp_path, name):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot write"):
        check_writable(tmp_path / name)
