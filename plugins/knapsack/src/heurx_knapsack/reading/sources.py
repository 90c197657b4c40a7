"""One way in for every kind of instance."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import attrs
import numpy as np

from heurx.errors import InputError
from heurx.files import Table, fold, parse_table, read_table, read_text
from heurx.options import component, configure, option

from ..items import Items, narrowed
from . import layouts, tables
from .arrays import FORM, from_arrays
from .block import Block

Layout = Literal["plain", "weight-first", "jooken", "pisinger", "orlib", "sac94", "table"]
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_TITLE_LINES = 30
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

    def read(self, source: object) -> Items:
        """Items from a path, a mapping or triple of profits, weights and capacity, or a data frame."""
        if isinstance(source, str | os.PathLike):
            return self._from_file(Path(source))
        if isinstance(source, Items):
            return self.with_capacity(source)
        if isinstance(source, tuple) and len(source) == 3:
            return self.with_capacity(from_arrays(*source))
        if isinstance(source, Mapping):
            return self._from_mapping(source)
        if hasattr(source, "columns"):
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
        if named.keys() <= set().union(*_KEYS):
            return from_arrays(profits, weights, self.capacity or capacity)
        columns = {key: value for key, value in data.items() if value is not capacity}
        reading = configure(self, {"capacity": self.capacity or capacity}, "knapsack")
        return reading._chosen(*reading._from_table(read_table(columns)), "items")

    def _from_file(self, path: Path) -> Items:
        if path.suffix.lower() in _WORKBOOKS:
            layout, blocks = self._from_table(read_table(path, expect=self._headings()))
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
        top = text[: 1 << 16].split("\n")[:_TITLE_LINES]
        # Without a capacity, headings in a comment can only be a note on one of the other layouts.
        top = [line for line in top if self.capacity or not line.startswith("#")]
        is_headed = self.profit or self.weights or any(map(tables.is_heading, top))
        if self.layout == "table" or (not self.layout and is_headed):
            return self._from_table(parse_table(text, source, expect=self._headings()))
        return layouts.read_unlabelled(text, source, self.layout)

    def _from_table(self, table: Table) -> tuple[str, list[Block]]:
        block = tables.read_items(table, self.profit, self.weights, bool(self.capacity))
        return f"table ({', '.join(column.name for column in (block.profits, *block.weights))})", [block]

    def _headings(self) -> list[str]:
        return [*tables.HEADINGS, self.profit or "", *(self.weights or ())]

    def _chosen(self, layout: str, blocks: list[Block], name: str) -> Items:
        places = {str(place + 1): place for place in range(len(blocks))}
        places |= {block.name.casefold(): place for place, block in enumerate(blocks) if block.name}
        place = places.get((self.pick or "1").casefold())
        if place is None:
            names = f", or a name from {blocks[0].name} to {blocks[-1].name}" if blocks[0].name else ""
            raise InputError(f"{name} has no instance {self.pick!r}", f"pick 1 to {len(blocks)}{names}")
        among = f", instance {place + 1} of {len(blocks)}" if len(blocks) > 1 else ""
        return blocks[place].items(name, layout + among, self.capacity)
