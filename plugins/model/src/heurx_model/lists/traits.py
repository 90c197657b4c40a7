"""What the search can learn of a model from the form of its measures."""

from collections.abc import Sequence

import numpy as np

from heurx import LEFT_OUT, Array

from .decision import Lists
from .formulas import Formula, evaluated, largest_parts, number, operation, parts, reads
from .groups import BY_ITEM, stage_of
from .measures import OBJECTIVE, Measure

_OF_A_LINK = ("item", "previous", "is_end", "list")
_MOST_OTHER_ORDERS = 4
_COMPARISONS = ("less", "less_equal", "equal", "not_equal")


def link_cost(measures: Sequence[Measure]) -> tuple[Formula, float] | None:
    """The first formula of two consecutive items, the objective's if it has one, and its sign."""
    for measure in sorted(measures, key=lambda m: (m.account > OBJECTIVE, stage_of(m.formula) != 1)):
        for part in largest_parts(measure.formula, _OF_A_LINK) if measure.over == "lists" else ():
            if {"item", "previous"} <= reads(part):
                return part, -1.0 if measure.factor < 0 else 1.0
    return None


def kinds_of_lists(lists: Lists, measures: Sequence[Measure]) -> Array:
    """A number for each list. Empty lists of one kind are interchangeable, so only one need be tried."""
    columns = [ends for ends in (lists.start, lists.end) if ends is not None]
    for measure in measures:
        for part in parts(measure.formula):
            if part.op == "data" and [arg.op for arg in part.args] == ["list"]:
                columns.append(part.detail)
            elif _tells_lists_apart(part, measure, lists.count):
                return np.arange(lists.count)
    signatures = np.stack([np.zeros(lists.count), *columns], axis=1)
    return np.array(np.unique(signatures, axis=0, return_inverse=True)[1], np.int64).ravel()


def _tells_lists_apart(part: Formula, measure: Measure, count: int) -> bool:
    ops = [arg.op for arg in part.args]
    if part.op == "entry":
        in_order = np.array_equal(part.detail, np.arange(count))
        return not in_order or "column" in reads(measure.formula)
    if part is measure.formula and part.op == "home":
        return True
    is_left_out = part.op == "less" and ops == ["home", "data"] and not part.args[1].detail.any()
    return (
        "home" in ops and not is_left_out and not (part.op in ("equal", "not_equal") and ops == ["home"] * 2)
    )


def priorities(lists: Lists, measures: Sequence[Measure]) -> Array:
    """Orders of insertion, a row for each draw: largest first, furthest, nearest, and by other data."""
    at_items = {"item": lists.items, "is_end": 0, "list": 0}

    def values(formula: Formula) -> Array:
        found = evaluated(
            formula, at_items | {"previous": (lists.items if lists.start is None else lists.start)[:1]}
        )
        return np.full(lists.items.shape, np.nan_to_num(found, posinf=1e300, neginf=-1e300), float)

    sizes, others, gains = [], [], _gains_of_placing(lists, measures)
    for measure in (m for m in measures if m.over == "lists"):
        for part in largest_parts(measure.formula, ("item", "is_end", "list")):
            if "item" in reads(part) and np.ptp(found := values(part)) > 0:
                if stage_of(measure.formula) != BY_ITEM:
                    others.append(-found)
                elif lists.optional and measure.account == OBJECTIVE:
                    gains -= measure.factor * found
                else:
                    sizes.append(abs(found) / abs(found).mean())
    orders = [sum(sizes)] * 4 if sizes else []
    if gains.any():
        orders += [gains, gains / (sum(sizes) + 1e-9)] * 2
    if link := link_cost(measures):
        away = link[1] * values(link[0])
        orders += [away, away, -away]
    return np.array(orders + others[:_MOST_OTHER_ORDERS], float).reshape(-1, len(lists.items))


def companions(lists: Lists, measures: Sequence[Measure]) -> Array:
    """For each item the next of a ring that rules keep in one list; alone, one could never leave it."""
    following, ring = np.arange(len(lists.items)), np.arange(len(lists.items))
    for measure in (m for m in measures if m.over == "items" and m.account > OBJECTIVE and lists.count > 1):
        homes = [part for part in parts(measure.formula) if part.op == "home"]
        if len(homes) == 2:
            together, apart, reverse = (
                evaluated(measure.formula, dict(zip(homes, pair, strict=True)))
                for pair in ((0, 0), (0, 1), (1, 0))
            )
            bound = np.broadcast_to((apart > together) & (reverse > together), measure.elements)
            for first, second in zip(homes[0].detail[bound], homes[1].detail[bound], strict=True):
                if ring[first] != ring[second]:
                    following[[first, second]] = following[[second, first]]
                    ring[ring == ring[second]] = ring[first]
    return following


def _gains_of_placing(lists: Lists, measures: Sequence[Measure]) -> Array:
    """What the objective's terms that read one item each charge for leaving it out."""
    gains = np.zeros(len(lists.items))
    for measure in (m for m in measures if lists.optional and m.over == "items" and m.account == OBJECTIVE):
        homes = [part for part in parts(measure.formula) if part.op == "home"]
        if len(homes) == 1:
            out, placed = (evaluated(measure.formula, {"home": number}) for number in (LEFT_OUT, 0))
            np.add.at(gains, homes[0].detail, measure.factor * np.nan_to_num(out - placed))
    return gains


def fill_guides(lists: Lists, measures: Sequence[Measure]) -> list[tuple[Measure, float]]:
    """Where only the number of lists in use counts, a full list and an empty one beat two half-full ones.

    So each sum that a rule limits gets a measure, minus the square of its share of the limit, and a price.
    """
    paid = [m for m in measures if m.over == "lists" and m.account == OBJECTIVE]
    steps = [
        m
        for m in paid
        if any(part.op in _COMPARISONS and reads(part) & {"size", "total"} for part in parts(m.formula))
    ]
    if not steps or any(stage_of(m.formula) != BY_ITEM for m in paid):
        return []
    leaves = {
        "list": np.arange(lists.count),
        "size": 1,
        "total": 1,
        "final": 1,
        "item": lists.items[:1],
        "is_end": 0,
        "carried": 0,
    }
    charge = sum(
        m.factor
        * (evaluated(m.formula, leaves) - evaluated(m.formula, leaves | {"size": 0, "total": 0})).mean()
        for m in steps
    )
    guides = []
    for measure in (m for m in measures if m.over == "lists" and m.account > OBJECTIVE):
        if measure.formula.op in ("excess", "real_excess") and stage_of(measure.formula) == BY_ITEM:
            load, limit = measure.formula.args
            if load.op == "total" and reads(limit) <= {"list"} and (evaluated(limit, leaves) > 0).all():
                share = operation("minimum", operation("divide", load, limit), number(1.0))
                guides.append(
                    Measure("lists", operation("negative", operation("square", share)), measure.name)
                )
    return [(guide, 0.5 * max(0.0, charge) / len(guides)) for guide in guides]
