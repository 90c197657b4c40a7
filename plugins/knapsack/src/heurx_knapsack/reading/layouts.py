"""The text layouts of the public benchmark sets."""

import re
from collections.abc import Callable, Iterator

import attrs
import numpy as np

from heurx.errors import InputError

from ..items import check_size
from .block import Block
from .shapes import by_shape, numbers_rows, weight_comes_first
from .tokens import Tokens

PISINGER_HEAD = re.compile(
    r"^[ \t]*(?P<name>\S.*)\n\s*n[ \t;,]+(?P<n>\d.*)\n\s*c[ \t;,]+(?P<c>\d.*)\n\s*z[ \t;,]+(?P<z>\d.*)"
    r"(?:\n\s*time.*)?",
    re.MULTILINE | re.IGNORECASE,
)
SAC94_HEAD = re.compile(r"^[ \t]*problem[ \t]+(?P<name>\S+)\.dat\b", re.MULTILINE | re.IGNORECASE)
_PROFIT_FIRST, _WEIGHT_FIRST = "columns profit, weight", "columns weight, profit"
_ORDERS = {"profit-first": False, "weight-first": True}
_RULE = re.compile(r"[-+]{3,}")


def plain(tokens: Tokens) -> list[Block]:
    """`n capacity`, then rows `profit weight`, and perhaps a solution."""
    n = _item_count(tokens)
    capacity = tokens.take(1, "capacity")
    profits, weights = tokens.take_rows(n, "profit", "weight")
    if tokens.left == n and set(tokens.cells[-n:]) <= {"0", "1"}:
        tokens.take(n, "solution")
    return [Block(profits, [weights], [capacity], reading=_PROFIT_FIRST)]


def capacity_last(tokens: Tokens) -> list[Block]:
    """`n`, rows `profit weight`, then the capacity."""
    profits, weights = tokens.take_rows(_item_count(tokens), "profit", "weight")
    return [Block(profits, [weights], [tokens.take(1, "capacity")], reading=_PROFIT_FIRST)]


def jooken(tokens: Tokens) -> list[Block]:
    """`n`, rows `id profit weight`, then the capacity."""
    ids, profits, weights = tokens.take_rows(_item_count(tokens), "id", "profit", "weight")
    if not numbers_rows(ids):
        problem = "the first of three columns does not number the items, so it may be a profit or a weight"
        raise ids.error(0, problem, "head the columns, as with `profit`, `weight` and `volume`")
    return [Block(profits, [weights], [tokens.take(1, "capacity")], reading=_PROFIT_FIRST)]


def orlib(tokens: Tokens) -> list[Block]:
    """A count unless it is 1, then for each instance `n m optimum`, profits, weights and capacities."""
    is_counted = not len(tokens.widths) or tokens.widths[0] != 3
    blocks = []
    for index in range(tokens.count("number of instances") if is_counted else 1):
        n, m = tokens.count("number of items"), tokens.count("number of constraints")
        check_size(n, m, tokens.source)
        optimum, profits = tokens.take(1, "optimum"), tokens.take(n, "profits")
        weights, capacities = tokens.take(m * n, "weights"), tokens.take(m, "capacities")
        blocks.append(
            Block(profits, [weights], [capacities], optimum, f"{m}.{n}-{index:02}" * bool(is_counted))
        )
    return blocks


def sac94(tokens: Tokens) -> list[Block]:
    """`m n`, profits, capacities, weights, then the optimum."""
    m, n = tokens.count("number of constraints"), tokens.count("number of items")
    check_size(n, m, tokens.source)
    profits, capacities = tokens.take(n, "profits"), tokens.take(m, "capacities")
    return [Block(profits, [tokens.take(m * n, "weights")], [capacities], tokens.take(1, "optimum"))]


UNLABELLED: dict[str, Callable[[Tokens], list[Block]]] = {
    "plain": plain,
    "capacity-last": capacity_last,
    "jooken": jooken,
    "orlib": orlib,
    "sac94": sac94,
}


def read_unlabelled(tokens: Tokens, layout: str | None, has_capacity: bool) -> tuple[str, list[Block]]:
    """The first usual layout that accounts for every number, and its instances; else what the lines show."""
    errors, named = [], layout in UNLABELLED

    def is_weight_first() -> bool | None:
        return _ORDERS.get(layout) if layout else weight_comes_first(tokens)

    for candidate in [layout] if layout and named else _likely_layouts(tokens):
        tokens.position = 0
        try:
            blocks = UNLABELLED[candidate](tokens)
            tokens.finish()
        except InputError as error:
            errors.append(error)
            continue
        if blocks and blocks[0].reading and is_weight_first():
            return "weight-first", [_swapped(block) for block in blocks]
        return candidate, blocks
    if not named and (block := by_shape(tokens, is_weight_first, has_capacity, errors[0])):
        return "weight-first" if is_weight_first() else "profit-first", [block]
    raise errors[0]


def _swapped(block: Block) -> Block:
    return attrs.evolve(block, profits=block.weights[0], weights=[block.profits], reading=_WEIGHT_FIRST)


def read_pisinger(text: str, source: str) -> list[Block]:
    """Blocks of a name, lines `n`, `c`, `z` and `time`, and rows `index,profit,weight,x`."""
    blocks = []
    for head, line, rows in _sections(PISINGER_HEAD, text, source):
        facts = Tokens("\n".join(head.group("n", "c", "z")), source, line - head[0].count("\n") + 1)
        n, capacity, optimum = _item_count(facts), facts.take(1, "c"), facts.take(1, "z")
        facts.finish()
        _, profits, weights, _ = rows.take_rows(n, "index", "profit", "weight", "x")
        rows.finish()
        blocks.append(Block(profits, [weights], [capacity], optimum, head["name"].strip(" \t,;")))
    return blocks


def read_sac94_collection(text: str, source: str) -> list[Block]:
    """Prose, then an instance below each line `problem NAME.DAT`."""
    blocks = []
    for head, _, tokens in _sections(SAC94_HEAD, text, source):
        blocks.append(attrs.evolve(sac94(tokens)[0], name=head["name"]))
        tokens.finish()
    return blocks


def _sections(
    heading: re.Pattern[str], text: str, source: str
) -> Iterator[tuple[re.Match[str], int, Tokens]]:
    """Each heading, the line that it ends on, and the numbers up to the next."""
    heads = list(heading.finditer(text))
    line, counted = 1, 0
    for head, end in zip(heads, [*(later.start() for later in heads[1:]), len(text)], strict=False):
        line, counted = line + text.count("\n", counted, head.end()), head.end()
        yield head, line, Tokens(_RULE.sub("", text[head.end() : end]), source, line)


def _likely_layouts(tokens: Tokens) -> list[str]:
    first, second, third = np.append(tokens.widths[:3], [0, 0, 0])[:3]
    if first == 3:
        return ["orlib"]
    if (first, second) == (1, 2):
        return ["capacity-last", "sac94"]
    if (first, second) == (1, 3):
        return ["jooken", "orlib"] if third <= 3 else ["orlib", "jooken"]
    return ["plain", "sac94"] if second <= 3 else ["sac94", "plain"]


def _item_count(tokens: Tokens) -> int:
    n = tokens.count("number of items")
    check_size(n, 1, tokens.source)
    return n
