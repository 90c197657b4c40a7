"""Indexing by expressions, with numpy's rules for the shape of the result."""

from typing import Any

import numpy as np

from ..errors import ModelError
from .elementwise import broadcast, constant, expression_of
from .expression import Expression
from .node import ordered
from .views import require_dense, view


def index(table: Expression, key: Any) -> Expression:
    items = [_data_if_known(item) for item in (key if isinstance(key, tuple) else (key,))]
    if not any(isinstance(item, Expression) for item in items):
        return view(table, "index", tuple(items))
    require_dense(table, "indexed")
    if any(item is None for item in items):
        raise ModelError("None cannot stand beside an expression in an index", "index in two steps")
    items = _one_for_each_axis(items, table)
    picks = {
        axis: _checked(item, axis, table) for axis, item in enumerate(items) if not isinstance(item, slice)
    }
    indices = list(picks.values()) if len(picks) == table.ndim else _with_slices(picks, items, table)
    shape, ragged = broadcast(indices)
    return Expression("lookup", [table, *indices], shape, table.kind, table.bounds, ragged=ragged)


def out_of_range(value: float, axis: int, length: int, place: str | None = None) -> ModelError:
    return ModelError(
        f"an index can be {value:.0f}, but axis {axis} of what it indexes runs from 0 to {length - 1}",
        "give the table a row for every value, or limit the index with np.clip",
        place,
    )


def _data_if_known(item: Any) -> Any:
    if isinstance(item, Expression):
        return item.detail if item.op == "constant" else item
    return (
        np.array(item)
        if isinstance(item, np.ndarray | list) and len(np.shape(item)) and np.size(item)
        else item
    )


def _one_for_each_axis(items: list[Any], table: Expression) -> list[Any]:
    given = [item for item in items if item is not Ellipsis]
    if len(given) > table.ndim:
        raise ModelError(
            f"{len(given)} indices are too many for the shape {table.shape}", "give one per axis"
        )
    gap = next((place for place, item in enumerate(items) if item is Ellipsis), len(items))
    return [*given[:gap], *[slice(None)] * (table.ndim - len(given)), *given[gap:]]


def _checked(item: Any, axis: int, table: Expression) -> Expression:
    pick, length = expression_of(item), table.shape[axis]
    if pick.kind == "real":
        raise ModelError("an index must be a whole number, and this one is real", "use // or whole data")
    if pick.op == "constant" and pick.kind == "bool":
        return constant(np.flatnonzero(pick.detail))
    if pick.kind == "bool" and pick.shape == table.shape and table.size != 2:
        raise ModelError(
            "a mask that depends on the decisions would give a result of unknown size",
            "write np.where(mask, values, 0)",
        )
    if pick.op == "constant" and -length <= pick.low < 0:
        pick = constant(np.where(pick.detail < 0, pick.detail + length, pick.detail))
    if (pick.low < 0 or pick.high >= length) and _reaches_its_bounds(pick):
        raise out_of_range(pick.low if pick.low < 0 else pick.high, axis, length)
    return pick


def _reaches_its_bounds(pick: Expression) -> bool:
    """Other bounds may be wider than the values, so those indices are checked as they are met."""
    nodes = ordered([pick])
    varying = [node for node in nodes if node.op != "constant"]
    shifts_only = all(node.op in ("decision", "view", "add", "subtract") for node in varying)
    single = all(sum(arg.op != "constant" for arg in node.args) <= 1 for node in varying)
    return not varying or (
        shifts_only and single and all(n.low == n.high for n in nodes if n.op == "constant")
    )


def _with_slices(picks: dict[int, Expression], items: list[Any], table: Expression) -> list[Expression]:
    """The picks' axes stay in their place if they are adjacent, and come first if they are not."""
    for pick in picks.values():
        require_dense(pick, "used to index some axes of a table and not the others")
    depth, sliced = len(broadcast(list(picks.values()))[0]), [a for a in range(table.ndim) if a not in picks]
    before = min(picks) if max(picks) - min(picks) == len(picks) - 1 else 0
    indices = {axis: pick[(..., *[None] * (len(sliced) - before))] for axis, pick in picks.items()}
    for rank, axis in enumerate(sliced):
        after = len(sliced) - 1 - rank + depth * (rank < before)
        indices[axis] = constant(np.arange(table.shape[axis])[items[axis]].reshape(-1, *[1] * after))
    return [indices[axis] for axis in range(table.ndim)]
