"""Three kinds of problem that played no part in tuning. Each gives a model and its known optimum."""

import numpy as np
from scipy import optimize

from heurx_model import Model


def car_sequencing(cars=200):
    """Of every `window` cars, at most `most` may have an option. The cars come from a sequence that obeys."""
    generator, limits = np.random.default_rng(1), [(1, 2), (2, 3), (1, 3), (2, 5), (1, 5)]
    has = np.zeros((len(limits), cars), int)
    for option, (most, window) in zip(has, limits, strict=True):
        for car in range(cars):
            option[car] = option[max(0, car - window + 1) : car].sum() < most and generator.random() < 0.9
    has = has[:, generator.permutation(cars)]

    m = Model("car sequencing")
    order = m.permutation("order", cars)
    for option, (most, window) in zip(has, limits, strict=True):
        m.minimize(
            "overloads", np.maximum(m.table(option)[order].windows(window).sum(axis=-1) - most, 0).sum()
        )
    return m, 0


def tournament(teams=12):
    """All meet once. A break is two home games in a row, or two away; there are at least teams - 2."""
    first, second = np.triu_indices(teams, 1)
    games = np.array([np.flatnonzero((first == team) | (second == team)) for team in range(teams)])

    m = Model("tournament")
    day, first_hosts = m.integers("day", len(first), teams - 1), m.bits("first hosts", len(first))
    m.require("one game a day", day[games].bincount(teams - 1) == 1)
    hosts = first_hosts[games] == (first[games] == np.arange(teams)[:, None])
    home = day[games].bincount(teams - 1, weights=hosts)
    m.minimize("breaks", (home[:, 1:] == home[:, :-1]).sum())
    return m, teams - 2


def lot_sizing(products=8, periods=12):
    """Demand is met from stock. Each lot has a set-up cost, and the products share a capacity."""
    generator = np.random.default_rng(1)
    demand = generator.integers(0, 20, (products, periods))
    setup, holding = generator.integers(50, 300, (products, 1)), generator.integers(1, 4, (products, 1))
    capacity = int(1.4 * demand.sum() / periods)

    m = Model("lot sizing")
    lot = m.integers("lot", (products, periods), capacity + 1)
    stock = np.cumsum(lot - demand, axis=1)
    m.require("demand", stock >= 0)
    m.require("capacity", lot.sum(axis=0) <= capacity)
    m.minimize("cost", (setup * (lot > 0) + holding * stock).sum())

    made, size = np.kron(np.eye(products), np.tri(periods)), demand.size
    rules = [
        optimize.LinearConstraint(np.hstack([made, 0 * made]), demand.cumsum(1).ravel()),
        optimize.LinearConstraint(
            np.hstack([np.eye(periods)] * products + [np.zeros((periods, size))]), 0, capacity
        ),
        optimize.LinearConstraint(np.hstack([np.eye(size), -capacity * np.eye(size)]), ub=0),
    ]
    costs = np.append(np.repeat(holding, periods) @ made, np.repeat(setup, periods))
    bounds = optimize.Bounds(0, np.repeat([capacity, 1], size))
    exact = optimize.milp(
        costs,
        constraints=rules,
        integrality=np.repeat([0, 1], size),
        bounds=bounds,
        options={"mip_rel_gap": 0},
    )
    return m, round(exact.fun - (holding * demand.cumsum(1)).sum())
