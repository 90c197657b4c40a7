"""One way in for every kind of instance."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import attrs
import numpy as np

from heurx.errors import InputError
from heurx.files import Table, fold, parse_table, read_table, read_text
from heurx.options import component, configure, option

from ..items import Items, narrowed
from . import headings, layouts
from .arrays import FORM, from_arrays
from .block import Block
from .shapes import read_named_lines
from .tables import Choices, read_items
from .tokens import COMMENT, Tokens

Layout = Literal[
    "plain", "capacity-last", "profit-first", "weight-first", "jooken", "pisinger", "orlib", "sac94", "table"
]
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_TITLE_LINES, _LONGEST_HEADING = 30, 2000
_KEYS = (("profits", "profit", "values", "value"), ("weights", "weight"), ("capacity", "capacities"))


@component
class Reading:
    """The options that say how an instance is read."""

    layout: Layout | None = option(None, "The layout of the file; found from its shape by default")
    pick: str | None = option(
        None, "The instance to take from a file of several: its name, or its place from 1"
    )
    capacity: tuple[float, ...] | None = option(None, "Capacities, in place of the instance's own", minimum=0)
    profit: str | None = option(None, "The column of a table that holds the profits")
    weights: tuple[str, ...] | None = option(None, "The columns of a table that hold weights")
    ignore: tuple[str, ...] = option((), "Columns of a table to leave out")
    sheet: str | None = option(None, "The sheet to read, in a workbook that has several")

    def read(self, source: object) -> Items:
        """Items from a path, a mapping or triple of profits, weights and capacity, or a table in memory."""
        if isinstance(source, str | os.PathLike):
            return self._from_file(Path(source))
        if isinstance(source, Items):
            return self.with_capacity(source)
        if isinstance(source, tuple) and len(source) == 3:
            return self.with_capacity(from_arrays(*source))
        if isinstance(source, Mapping):
            return self._from_mapping(source)
        if hasattr(source, "columns") or isinstance(source, list):
            return self._chosen(*self._from_table(read_table(source)), "items")
        raise InputError(f"a knapsack instance cannot be this {type(source).__name__}", FORM)

    def with_capacity(self, items: Items) -> Items:
        if not self.capacity:
            return items
        return attrs.evolve(items, capacities=narrowed(np.array(self.capacity)), stated_optimum=None)

    def _from_mapping(self, data: Mapping[object, object]) -> Items:
        """Further keys, such as names or a second kind of weight, make it a table."""
        named = {fold(str(key)): value for key, value in data.items()}
        profits, weights, capacity = (next((named[k] for k in keys if k in named), None) for keys in _KEYS)
        if _is_column(capacity, list(data.values())):
            return self._chosen(*self._from_table(read_table(data)), "items")
        if len(named) == sum(part is not None for part in (profits, weights, capacity)):
            return from_arrays(profits, weights, self.capacity or capacity)
        columns = {key: value for key, value in data.items() if value is not capacity}
        reading = configure(self, {"capacity": self.capacity or capacity}, "knapsack")
        return reading._chosen(*reading._from_table(read_table(columns)), "items")

    def _from_file(self, path: Path) -> Items:
        if path.suffix.lower() in _WORKBOOKS:
            layout, blocks = self._from_table(read_table(path, expect=self._headings(), sheet=self.sheet))
        else:
            layout, blocks = self._from_text(read_text(path), str(path))
        if not blocks:
            raise InputError(f"{path} holds no instance in the layout {layout}", "check the file and layout")
        return self._chosen(layout, blocks, path.name)

    def _from_text(self, text: str, source: str) -> tuple[str, list[Block]]:
        if self.layout == "pisinger" or (not self.layout and layouts.PISINGER_HEAD.search(text, 0, 4096)):
            return "pisinger", layouts.read_pisinger(text, source)
        if self.layout in (None, "sac94") and layouts.SAC94_HEAD.search(text):
            return "sac94", layouts.read_sac94_collection(text, source)
        text = headings.as_comment_if_below_counts(text)
        if self.layout == "table" or (not self.layout and (self.profit or self.weights)):
            return self._from_table(parse_table(text, source, expect=self._headings()))
        if self.layout:
            return layouts.read_unlabelled(Tokens(text, source), self.layout, bool(self.capacity))
        top = [line[:_LONGEST_HEADING] for line in text[: 1 << 16].split("\n")[:_TITLE_LINES]]
        # A `#` before a separator heads a column of numbers, and starts no comment.
        words = [COMMENT.sub("", re.sub("^#[,;\t]", "", line)) for line in top]
        if any(map(headings.roles_in, words)) and (block := read_named_lines(text, source)):
            return "named lines", [block]
        if any(map(headings.is_heading, words)):
            return self._from_table(parse_table(text, source, expect=self._headings()))
        tokens = Tokens(text, source)
        try:
            return layouts.read_unlabelled(tokens, None, bool(self.capacity))
        except InputError:
            # Columns with other headings, or with names in them, get the advice that suits a table.
            is_table = (tokens.remarks and not tokens.cells) or any(
                len(headings.roles_in(r)) > 2 for r in top
            )
            if not is_table and not any(map(headings.roles_in, words)):
                raise
        return self._from_table(parse_table(text, source, expect=self._headings()))

    def _from_table(self, table: Table) -> tuple[str, list[Block]]:
        profit, weights = self.profit, self.weights
        if self.layout in ("profit-first", "weight-first") and len(table.columns) == 2:
            profit, weight = table.names[:: 1 if self.layout == "profit-first" else -1]
            weights = (weight,)
        chosen = Choices(profit=profit, weights=weights, ignore=self.ignore, has_capacity=bool(self.capacity))
        return "table", [read_items(table, chosen)]

    def _headings(self) -> list[str]:
        return [*headings.HEADINGS, self.profit or "", *(self.weights or ())]

    def _chosen(self, layout: str, blocks: list[Block], name: str) -> Items:
        places = {str(place + 1): place for place in range(len(blocks))}
        places |= {block.name.casefold(): place for place, block in enumerate(blocks) if block.name}
        place = places.get((self.pick or "1").casefold())
        if place is None:
            names = f", or a name from {blocks[0].name} to {blocks[-1].name}" if blocks[0].name else ""
            raise InputError(f"{name} has no instance {self.pick!r}", f"pick 1 to {len(blocks)}{names}")
        among = f", instance {place + 1} of {len(blocks)}" if len(blocks) > 1 else ""
        return blocks[place].items(name, layout + among, self.capacity)


def _is_column(capacity: object, values: list[object]) -> bool:
    """Whether the capacity is written down a column of a table, as `to_dict` leaves a frame's."""
    if not isinstance(capacity, list) or len(capacity) <= len(values) - 2:
        return False
    return all(isinstance(v, list) and len(v) == len(capacity) and np.isscalar(v[0]) for v in values)
