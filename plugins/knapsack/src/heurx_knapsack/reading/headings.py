"""What a heading, or a comment above the numbers, says that they are."""

import re
from typing import Literal

from heurx.files import fold, words

Role = Literal["capacity", "ratio", "copies", "profit", "weight", "label"]

PROFITS = ("profit", "value", "benefit", "lucro", "valor", "beneficio")
WEIGHTS = ("weight", "peso", "volume", "size", "cost", "custo", "tamanho")
LABELS = ("name", "nome", "item", "label", "id")
HEADINGS = (*PROFITS, *WEIGHTS, *LABELS)

_PROFIT = re.compile(f"(?:{'|'.join(PROFITS)}).*|(?:price|preco|revenue|utility|reward|gain|val|worth)s?")
_WEIGHT = re.compile(f"(?:{'|'.join(WEIGHTS)}).*|wts?|mass")
_LETTERS: dict[Role, re.Pattern[str]] = {"profit": re.compile("[pv]"), "weight": re.compile(r"w\d*")}
_LIMIT = re.compile(r"capacit|capacidade|^(?:cap|limit|budget)$")
_MOST = {"max", "maximum", "maximo", "limit", "limite"}
_PER = {"per", "por"}
_RATIO = {"ratio", "density", "efficiency", "razao"}
_DIVISION = re.compile(r"\w\s*/\s*\w")
_COPIES = {
    *("quantity", "quantities", "qty", "copies", "quantidade", "qtd", "qtde", "pieces", "pcs", "count"),
    *("units", "stock", "available", "bound", "multiplicity", "unidades"),
}
_NUMBERING = {*LABELS, "index", "idx", "no", "nr", "i", "j", "object", "product", "sku", "code"}
_BELOW_COUNTS = re.compile(r"\s*(?:\d[\d.,; \t]*\n\s*){1,2}?([^\W\d]+[,; \t]+[^\W\d]+)[ \t]*\n")
_FILLERS = {
    "format",
    "columns",
    "each",
    "line",
    "lines",
    "row",
    "rows",
    "then",
    "of",
    "the",
    "kg",
    "n",
    "items",
}


def role_of(heading: str) -> Role | None:
    said = words(heading)
    weighs, gains = (any(map(kind.fullmatch, said)) for kind in (_WEIGHT, _PROFIT))
    if _LIMIT.search(fold(heading)) or (weighs and not _MOST.isdisjoint(said)):
        return "capacity"
    divides = not _PER.isdisjoint(said) or _DIVISION.search(re.sub(r"\(.*\)", "", heading))
    letters = {"p", "v", "w"}.intersection(said)
    if not _RATIO.isdisjoint(said) or (divides and (weighs or gains or letters)) or (weighs and gains):
        return "ratio"
    if weighs or gains:
        return "weight" if weighs else "profit"
    if not _COPIES.isdisjoint(said):
        return "copies"
    letter = next((role for role, form in _LETTERS.items() if form.fullmatch(fold(heading))), None)
    return letter or ("label" if said and _NUMBERING.issuperset(said) else None)


def roles_in(line: str) -> list[Role]:
    """The profits and weights that a line names, in its order."""
    line = re.sub(r"(?i)max\w*\.? weight|weight limit", "", line)
    roles = map(role_of, re.split(r"[\s,;|]+", line))
    return [role for role in roles if role in ("profit", "weight")]


def is_heading(line: str) -> bool:
    """Whether a line names a column of profits and one of weights."""
    return len(set(roles_in(line))) == 2


def is_legend(remark: str) -> bool:
    """Whether a remark only names columns, as `# id weight value` does, and is no prose."""
    return all(word.isdecimal() or word in _FILLERS or role_of(word) for word in words(remark))


def as_comment_if_below_counts(text: str) -> str:
    """`weight value` between the line `n capacity` and the items is a legend, and the file is no table."""
    found = _BELOW_COUNTS.match(text, 0, 1000)
    return f"{text[: found.start(1)]}# {text[found.start(1) :]}" if found and is_heading(found[1]) else text
