"""The layout that TSPLIB's instance and tour files share: KEY: VALUE lines, and sections of numbers."""

import re
from collections.abc import Collection, Iterator
from itertools import islice

import attrs
import numpy as np

from heurx.errors import InputError

from ..distances import Reals
from .limits import MAX_MAGNITUDE

CHUNK = re.compile(r".{1,1000000}\S*", re.DOTALL)
TOKEN = re.compile(r"\S+")
# A word opens a line. A NaN or an infinity there is a bad number, not a keyword.
KEYWORD = re.compile(r"\n[^\S\n]*+(?!(?:nan|inf|infinity)\b)([a-z]\w*)[ \t]*:?", re.IGNORECASE)


@attrs.frozen
class Section:
    """The text from a keyword to the next one."""

    file: str
    keyword: str
    line: int
    text: str

    @property
    def value(self) -> str:
        return self.text.partition("\n")[0].strip()

    @property
    def word(self) -> str:
        """The value without any remark after it, in capitals."""
        return next(iter(self.value.upper().split()), "")

    @property
    def where(self) -> str:
        return f"{self.file}, line {self.line}"

    def error(self, problem: str, fix: str, token: int | None = None) -> InputError:
        """An error at the keyword's line, or at that of the section's given token."""
        match = None if token is None else next(islice(TOKEN.finditer(self.text), token, None), None)
        line = self.line + (self.text.count("\n", 0, match.start()) if match else 0)
        return InputError(f"{self.file}, line {line}: {problem}", fix)

    def count(self) -> int:
        if not re.fullmatch(r"[0-9]{1,18}", self.word):
            raise self.error(f"{self.keyword} is {self.value[:40]!r}", "give a whole number")
        return int(self.word)

    def numbers(self) -> Reals:
        """Every number, wherever the lines break."""
        try:
            chunks = [np.array(chunk[0].split(), float) for chunk in CHUNK.finditer(self.text)]
        except ValueError:
            raise self._bad_number() from None
        numbers = np.concatenate([np.empty(0), *chunks])
        if "_" in self.text or not (np.abs(numbers) <= MAX_MAGNITUDE).all():
            raise self._bad_number()
        return numbers

    def rows(self, width: int) -> Reals:
        """The numbers as one row a line."""
        numbers = self.numbers()
        seen = 0
        for line in self.text.split("\n"):
            if (found := len(line.split())) not in (0, width):
                problem = f"{line.strip()[:60]!r} has {found} values"
                raise self.error(problem, f"give an id and {width - 1} coordinates on each line", seen)
            seen += found
        return numbers.reshape(-1, width)

    def _bad_number(self) -> InputError:
        tokens = enumerate(match[0] for match in TOKEN.finditer(self.text))
        index, token = next((index, token) for index, token in tokens if not _usable(token))
        fix = f"write numbers up to {MAX_MAGNITUDE:g} with a decimal point, and spaces between them"
        return self.error(f"{token[:40]!r} in {self.keyword} is not a usable number", fix, index)


def _usable(token: str) -> bool:
    try:
        return "_" not in token and abs(float(token)) <= MAX_MAGNITUDE
    except ValueError:
        return False


@attrs.frozen
class Sections:
    file: str
    found: dict[str, Section]

    def __getitem__(self, keyword: str) -> Section:
        if keyword not in self.found:
            raise InputError(f"{self.file}: there is no {keyword}", "add it, as TSPLIB's format requires")
        return self.found[keyword]

    def get(self, keyword: str) -> Section | None:
        return self.found.get(keyword)


def split_sections(file: str, text: str, known: Collection[str]) -> Sections:
    """The known keywords up to EOF. Other lines are remarks, unless they would hide data."""
    found: dict[str, Section] = {}
    for section in _in_order(file, text):
        keyword = section.keyword
        if keyword == "EOF":
            break
        if keyword in found:
            raise section.error(f"{keyword} is already on line {found[keyword].line}", "keep one of them")
        if keyword in known:
            found[keyword] = _without_strayed_data(section, found)
        elif keyword.endswith("_SECTION") or _interrupts_data(section, found):
            fix = f"remove it; the keywords are {', '.join(sorted(known))}"
            raise section.error(f"{keyword[:40]!r} is neither a number nor a keyword of this format", fix)
    return Sections(file, found)


def _without_strayed_data(section: Section, found: dict[str, Section]) -> Section:
    """Numbers below a KEY: VALUE line belong to the section that was opened above it, if that is empty."""
    opened = next((s for s in reversed(found.values()) if s.keyword.endswith("_SECTION")), None)
    value, _, data = section.text.partition("\n")
    if opened is None or opened.text.strip() or section.keyword.endswith("_SECTION") or not data.strip():
        return section
    found[opened.keyword] = attrs.evolve(opened, line=section.line + 1, text=data)
    return attrs.evolve(section, text=value)


def _interrupts_data(section: Section, found: dict[str, Section]) -> bool:
    in_data = next(reversed(found), "").endswith("_SECTION")
    return in_data and (section.keyword != "COMMENT" or bool(section.text.partition("\n")[2].strip()))


def _in_order(file: str, text: str) -> Iterator[Section]:
    text = "\n" + text
    line, counted = 0, 0
    match = KEYWORD.search(text)
    while match:
        following = KEYWORD.search(text, match.end())
        line, counted = line + text.count("\n", counted, match.end()), match.end()
        end = following.start() if following else len(text)
        yield Section(file, match[1].upper(), line, text[match.end() : end])
        match = following
