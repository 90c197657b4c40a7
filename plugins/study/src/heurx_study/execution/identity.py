"""When two instances, or one instance at two times or places, are the same."""

import hashlib
from pathlib import Path

from heurx import Composition, checksum_of


def identity_of(base: Composition, source: str, is_file: bool) -> str:
    """The checksum. One that went through the user's code is joined with the instance's file or generator,
    since code can read what no checksum sees.
    """
    known, plus, mark = base.loaded.checksum.partition("+")
    if not plus:
        return known
    return f"{checksum_of(known, digest_of_file(source) if is_file else source)}+{mark}"


def stable_part(identity: str) -> str:
    """What every process finds, even if the instance holds something that cannot be identified."""
    return identity.partition("+")[0]


def unknown_type_in(identity: str) -> str | None:
    mark = identity.partition("+")[2].split(":")
    return mark[1] if mark[0] == "unknown" else None


def digest_of_file(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
