"""Tells users how each term is priced, so that they can see what makes a model slow."""

from collections.abc import Collection, Sequence

from ..graph.expression import Expression
from ..graph.node import ordered
from ..terms import Term

_WAYS = {
    "lists": "as an order with separators, which is slow: a move shifts every item between its ends",
    "pairs": "from a table of gains for pairs of cells",
    "sum": "by running sums",
    "max": "by a tree of maxima",
    "gather": "by following which elements index a changed value",
    "scan": "by scanning on from the change, until the earlier states are met again",
    "memory": "by scanning on from the last checkpoint before the change, until memory is as it was",
}


def pricing(terms: Sequence[Term], paired: Collection[str]) -> dict[str, str]:
    used: dict[str, set[str]] = {term.name: {"pairs"} if term.name in paired else set() for term in terms}
    for term in terms:
        used[term.name] |= {_way(node) for node in ordered([term.expression])}
    return {
        name: "; ".join(text for way, text in _WAYS.items() if way in ways)
        or "by the elements that read a changed cell"
        for name, ways in used.items()
    }


def _way(node: Expression) -> str:
    if node.ragged:
        return "lists"
    if node.op == "lookup" and node.args[0].op != "constant":
        return "gather"
    if node.op == "scan" and node.detail.memory:
        return "memory"
    return "sum" if node.op == "bincount" else node.op
