"""Reads the public instances for the gallery's models, and checks solutions without those models.

Each reader gives the model's arguments, and a function from a solution to its value, or to None if it is
not feasible.
"""

import csv
import itertools
import re
from pathlib import Path

import numpy as np

from harness import data_folder

GALLERY = Path(__file__).parents[2] / "docs" / "gallery.md"


def from_the_gallery(name):
    code = re.search(rf'```python title="{name}.py"\n(.*?)```', GALLERY.read_text("utf-8"), re.DOTALL)[1]
    exec(code, namespace := {"__name__": name})
    return namespace[name]


def best_known(family):
    with (data_folder() / family / "best.csv").open() as file:
        return {
            Path(row["instance"]).name.removesuffix(".txt"): int(row["best_known"])
            for row in csv.DictReader(file)
        }


def _lines(family, name, suffix=".txt"):
    lines = (data_folder() / family / f"{name}{suffix}").read_text().splitlines()
    return [line.strip() for line in lines if line.strip() and not line.startswith("#")]


def _numbers(family, name):
    return np.array(" ".join(_lines(family, name)).split(), np.int64)


def assignment(name):
    numbers = _numbers("assignment", name)
    agents, jobs = numbers[:2]
    (cost, weight), capacity = numbers[2:-agents].reshape(2, agents, jobs), numbers[-agents:]

    def value(agent):
        loads = [sum(weight[a, job] for job in range(jobs) if agent[job] == a) for a in range(agents)]
        return sum(cost[a, job] for job, a in enumerate(agent)) if all(loads <= capacity) else None

    return {"cost": cost, "weight": weight, "capacity": capacity}, value


def max_cut(name):
    numbers = _numbers("maxcut", name)
    u, v, weight = (numbers[2:].reshape(-1, 3) - [1, 1, 0]).T

    def value(side):
        return sum(w for a, b, w in zip(u, v, weight, strict=True) if side[a] != side[b])

    return {"vertices": numbers[0], "u": u, "v": v, "weight": weight}, value


def colouring(name):
    lines = [line.split() for line in _lines("colouring", name, ".col")]
    u, v = np.unique(np.sort(np.array([words[1:3] for words in lines if words[0] == "e"], int) - 1), axis=0).T

    def value(colour):
        return len(set(colour)) if all(colour[a] != colour[b] for a, b in zip(u, v, strict=True)) else None

    return {"vertices": next(int(words[2]) for words in lines if words[0] == "p"), "u": u, "v": v}, value


def _shop(family, name):
    numbers = _numbers(family, name)
    return numbers[2:].reshape(numbers[0], numbers[1], 2).transpose(2, 0, 1)


def flow_shop(name):
    _, duration = _shop("flowshop", name)

    def value(order):
        ends = [0] * (duration.shape[1] + 1)
        for job, machine in itertools.product(order, range(duration.shape[1])):
            ends[machine + 1] = max(ends[machine : machine + 2]) + duration[job, machine]
        return ends[-1] if sorted(order) == list(range(len(duration))) else None

    return {"duration": duration}, value


def job_shop(name):
    machine, duration = _shop("jobshop", name)

    def value(starts):
        starts = np.array(starts)
        ends = starts + duration
        holds = starts.min() >= 0 and (starts[:, 1:] >= ends[:, :-1]).all()
        for each in np.unique(machine):
            spans = sorted(zip(starts[machine == each], ends[machine == each], strict=True))
            holds &= all(first[1] <= second[0] for first, second in itertools.pairwise(spans))
        return ends.max() if holds else None

    return {"machine": machine, "duration": duration}, value


def roster(name):
    sections = {}
    for line in _lines("roster", name):
        if line.startswith("SECTION_"):
            rows = sections[line.removeprefix("SECTION_")] = []
        else:
            rows.append(line.split(","))
    shift = {row[0]: number for number, row in enumerate(sections["SHIFTS"], 1)}
    person = {row[0]: number for number, row in enumerate(sections["STAFF"])}
    staff, days, shifts = len(person), int(sections["HORIZON"][0][0]), len(shift) + 1
    need, under, over = np.zeros((3, days, shifts), int)
    wish, off = np.zeros((staff, days, shifts), int), np.zeros((staff, days), bool)
    forbidden, most = np.zeros((shifts, shifts), bool), np.full((staff, shifts), days)
    for label, _, later in sections["SHIFTS"]:
        forbidden[shift[label], [shift[each] for each in later.split("|") if each]] = True
    for row in sections["STAFF"]:
        for label, count in (pair.split("=") for pair in row[1].split("|")):
            most[person[row[0]], shift[label]] = int(count)
    for who, *free in sections["DAYS_OFF"]:
        off[person[who], [int(day) for day in free if day]] = True
    for section, wanted in (("SHIFT_ON_REQUESTS", True), ("SHIFT_OFF_REQUESTS", False)):
        for who, day, label, weight in sections[section]:
            wish[person[who], int(day)] += int(weight) * ((np.arange(shifts) == shift[label]) != wanted)
    for day, label, *amounts in sections["COVER"]:
        cell = int(day), shift[label]
        need[cell], under[cell], over[cell] = map(int, amounts)
    names = "most minutes", "least minutes", "longest run", "shortest run", "shortest rest", "weekends"
    limits = dict(zip(names, np.array([row[2:8] for row in sections["STAFF"]], int).T, strict=True))
    minutes = np.array([0, *(int(row[1]) for row in sections["SHIFTS"])])
    data = {"need": need, "under": under, "over": over, "wish": wish, "off": off, "minutes": minutes}
    data |= {"forbidden": forbidden, "most": most, "limits": limits}
    return data, lambda plan: _roster_value(plan, **data)


def _roster_value(plan, need, under, over, wish, off, minutes, forbidden, most, limits):
    cost, cover = 0, np.zeros_like(need)
    for person, row in enumerate(plan):
        own, day = {name: values[person] for name, values in limits.items()}, 0
        holds = not any(forbidden[pair] for pair in itertools.pairwise(row)) and not np.any(row * off[person])
        holds &= all(row.count(shift) <= count for shift, count in enumerate(most[person]))
        holds &= own["least minutes"] <= minutes[row].sum() <= own["most minutes"]
        holds &= (
            sum(any(row[saturday : saturday + 2]) for saturday in range(5, len(row), 7)) <= own["weekends"]
        )
        for works, run in itertools.groupby(row, bool):
            length = len(list(run))
            holds &= not works or length <= own["longest run"]
            holds &= (
                day == 0
                or day + length == len(row)
                or length >= own["shortest run" if works else "shortest rest"]
            )
            day += length
        if not holds:
            return None
        cost += wish[person, range(len(row)), row].sum()
        cover[range(len(row)), row] += 1
    return cost + (under * np.maximum(need - cover, 0) + over * np.maximum(cover - need, 0)).sum()
