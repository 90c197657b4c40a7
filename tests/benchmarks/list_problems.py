"""Models of lists other than plain routing. Each function gives one, and a lower bound or a yardstick."""

import numpy as np

from heurx_model import Model, scan


def deliveries(case, vehicles, optional=False, costs=1, loads=1):
    m = Model()
    stops = m.lists("routes", range(1, len(case.demand)), vehicles, start=0, end=0, optional=optional)
    legs, load = (
        m.table(case.distance)[stops.previous, stops],
        m.table(loads * case.demand)[stops].sum(axis=1),
    )
    m.minimize("distance", (costs * legs.sum(axis=1)).sum())
    return m, stops, legs, load


def windows(case, costs=1, loads=1, times=1, soft=0):
    m, stops, legs, load = deliveries(case, case.vehicles, costs=costs, loads=loads)
    m.require("load", load <= loads * case.capacity)
    busy, opens = m.table(case.service)[stops.previous] + legs, m.table(case.opens)[stops]
    late = (
        scan(lambda time, busy, opens: np.maximum(time + busy, opens), 0, busy, opens)
        - m.table(case.closes)[stops]
    )
    if soft:
        m.minimize("lateness", soft * np.maximum(late, 0).sum())
    else:
        m.require("windows", times * late <= 0)
    return m, costs * case.best


def with_rules(case, count):
    """Each of many rules, stated in a loop, limits a route's stops from one zone."""
    m, stops, _, load = deliveries(case, case.vehicles)
    m.require("load", load <= case.capacity)
    zones = np.random.default_rng(1).integers(0, count, len(case.demand))
    for zone in range(count):
        m.require(f"zone {zone}", m.table(zones == zone)[stops].sum(axis=1) <= 2)
    return m, case.best


def bin_packing(sizes, capacity):
    m = Model()
    bins = m.lists("bins", len(sizes), len(sizes))
    m.require("capacity", m.table(sizes)[bins].sum(axis=1) <= capacity)
    m.minimize("bins", bins.used.sum())
    return m, -(-sizes.sum() // capacity)


def machines(times):
    m = Model()
    queues = m.lists("queues", times.shape[1], len(times))
    m.minimize("makespan", m.table(times)[queues.index, queues].sum(axis=1).max())
    return m, -(-times.min(axis=0).sum() // len(times))
