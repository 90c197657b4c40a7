"""The keywords and sections of a VRPLIB file."""

import re
from collections.abc import Collection

import numpy as np

from heurx import Array, InputError
from heurx.errors import suggest

from .lines import Line, lines_of

_KEYWORD = re.compile(r"([A-Za-z][A-Za-z_0-9]*)[ \t]*(:?)[ \t]*(.*)")


class Sections:
    """Anything unknown is an error, since it may be a rule that the routes would then break."""

    def __init__(self, text: str, source: str, keywords: Collection[str], sections: Collection[str]) -> None:
        self.source = source
        self.keywords: dict[str, Line] = {}
        self.sections: dict[str, list[Line]] = {}
        rows: list[Line] | None = None
        for line in lines_of(text, source):
            match = _KEYWORD.fullmatch(line.text)
            word = match[1].upper() if match else ""
            if word == "EOF":
                break
            if match and word.endswith("_SECTION"):
                name = self._new(line, word, [f"{section}_SECTION" for section in sections])
                rows = self.sections[name] = [line._replace(text=match[3])] * bool(match[3])
            elif match and (match[2] or word in keywords):
                self.keywords[self._new(line, word, keywords)], rows = line._replace(text=match[3]), None
            elif rows is not None:
                rows.append(line)
            elif self.keywords:
                raise line.error(
                    f"{line.text[:60]!r} is in no section", "write KEYWORD : value, or a section"
                )

    def word(self, keyword: str) -> str:
        return self.keywords[keyword].text.strip('"').upper() if keyword in self.keywords else ""

    def table(self, section: str, count: int, width: int | None = None, signed: bool = False) -> Array | None:
        """A row for each of `count` places or vehicles, in the order of their numbers, without those."""
        if section not in self.sections:
            return None
        lines = self.in_order(section, count)
        columns = len(lines[0].text.split()) if width is None else 1 + width
        return np.array([line.numbers(max(2, columns), signed)[1:] for line in lines])

    def in_order(self, section: str, count: int) -> list[Line]:
        by_number: dict[int, Line] = {}
        for line in self.sections[section]:
            number = line._replace(text=line.text.split()[0]).as_count()
            if number > count or number in by_number:
                problem = f"{number} is listed twice" if number in by_number else f"{number} is above {count}"
                raise line.error(f"in {section}_SECTION, {problem}", f"number the rows from 1 to {count}")
            by_number[number] = line
        if len(by_number) < count:
            missing = next(number for number in range(1, count + 1) if number not in by_number)
            problem = f"{self.source} has no row {missing} in {section}_SECTION, which needs {count}"
            raise InputError(problem, "check that the file is complete")
        return [by_number[number] for number in range(1, count + 1)]

    def for_each(self, name: str, count: int) -> Array | None:
        """One number for each place or vehicle, from a section or else a keyword."""
        if (table := self.table(name, count, 1)) is not None:
            return table[:, 0]
        return np.repeat(self.keywords[name].numbers(1), count) if name in self.keywords else None

    def _new(self, line: Line, word: str, known: Collection[str]) -> str:
        name = word.removesuffix("_SECTION")
        if word not in known:
            raise line.error(
                f"{word[:60]} is not supported", f"remove it if it does not matter, or {suggest(word, known)}"
            )
        if name != "COMMENT" and name in (self.keywords if name == word else self.sections):
            raise line.error(f"{word} is given twice", "keep one")
        return name
