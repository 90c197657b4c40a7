"""String removal and greedy insertion, written by hand for capacities and time windows alone.

Routes are rows of arrays, rules are hard, and the latest arrivals are cached, so every place is priced in
constant time. It is the yardstick for the speed of the generated evaluation.
"""

import numpy as np
from numba import njit


@njit(inline="always")
def refresh(
    r, route, size, load, cost, leg, soonest, latest, distance, demand, service, opens, closes, timed
):
    load[r] = cost[r] = 0
    for i in range(1, size[r] + 2):
        a, b = route[r, i - 1], route[r, i]
        leg[r, i] = distance[a, b]
        cost[r], load[r] = cost[r] + leg[r, i], load[r] + demand[b]
        if timed:
            soonest[r, i] = max(soonest[r, i - 1] + service[a] + leg[r, i], opens[b])
    latest[r, size[r] + 1] = closes[0]
    for i in range(size[r] if timed else 0, 0, -1):
        latest[r, i] = min(closes[route[r, i]], latest[r, i + 1] - leg[r, i + 1] - service[route[r, i]])


@njit
def search(iterations, distance, near, demand, capacity, service, opens, closes, timed):
    """The least cost that annealing meets."""
    np.random.seed(1)
    n = len(demand)
    route, kept = np.zeros((n, n + 2), np.int32), np.zeros((n, n + 2), np.int32)
    leg, soonest, latest = np.zeros_like(route), np.zeros_like(route), np.zeros_like(route)
    size, kept_size, load, cost, touched, mark, seen, out = np.zeros((8, n), np.int64)
    home, used, visit, total, best, edge = np.full(n, -1), 0, 0, 0, 1 << 60, 0.0
    for step in range(1, iterations + 1):
        touches = removed = 0
        new, seed = total, np.random.randint(1, n)
        longest = min(10.0, (n - 1) / max(1, used))
        strings = 1 + int(np.random.random() * (40 / (1 + longest) - 1))
        for c in near[seed]:
            r = home[c]
            if step == 1:
                out[removed], removed = c, removed + 1
            elif r >= 0 and mark[r] != step:
                mark[r], touched[touches], touches = step, r, touches + 1
                at, length = 1, 1 + int(np.random.random() * min(size[r], longest))
                while route[r, at] != c:
                    at += 1
                first = np.random.randint(max(1, at - length + 1), min(at, size[r] - length + 1) + 1)
                for i in range(first, size[r] + 2):
                    if i < first + length:
                        out[removed], home[route[r, i]], removed = route[r, i], -1, removed + 1
                    else:
                        route[r, i - length] = route[r, i]
                size[r], new = size[r] - length, new - cost[r]
                refresh(
                    r,
                    route,
                    size,
                    load,
                    cost,
                    leg,
                    soonest,
                    latest,
                    distance,
                    demand,
                    service,
                    opens,
                    closes,
                    timed,
                )
                new += cost[r]
                if touches == strings:
                    break
        for k in range(removed):
            other = np.random.randint(k, removed)
            c, out[other] = out[other], out[k]
            least, into, place, visit = 2 * distance[0, c], -1, 1, visit + 1
            for j in range(20 + used):
                if j == 20 and into >= 0:
                    break
                r = home[near[c, j]] if j < 20 else j - 20
                if r < 0 or seen[r] == visit or load[r] + demand[c] > capacity:
                    continue
                seen[r] = visit
                for at in range(1, size[r] + 2):
                    a = route[r, at - 1]
                    there, onward = distance[c, a], distance[c, route[r, at]]
                    if there + onward - leg[r, at] < least:
                        time = max(soonest[r, at - 1] + service[a] + there, opens[c])
                        if not timed or (time <= closes[c] and time + service[c] + onward <= latest[r, at]):
                            least, into, place = there + onward - leg[r, at], r, at
            r = max(into, 0)
            while into < 0 and size[r]:
                r += 1
            if mark[r] != step:
                mark[r], touched[touches], touches = step, r, touches + 1
            for i in range(size[r] + 1, place - 1, -1):
                route[r, i + 1] = route[r, i]
            route[r, place], home[c], size[r], used, new = c, r, size[r] + 1, max(used, r + 1), new - cost[r]
            refresh(
                r,
                route,
                size,
                load,
                cost,
                leg,
                soonest,
                latest,
                distance,
                demand,
                service,
                opens,
                closes,
                timed,
            )
            new += cost[r]
        edge = edge or new / (n + used)
        accepted = step == 1 or new - total < -1.5 * edge * 0.013 ** (step / iterations) * np.log(
            np.random.random()
        )
        source, target, sizes = (route, kept, size) if accepted else (kept, route, kept_size)
        for r in touched[:touches]:
            size[r] = kept_size[r] = sizes[r]
            for i in range(size[r] + 2):
                target[r, i], home[source[r, i]] = source[r, i], r
            if not accepted:
                refresh(
                    r,
                    route,
                    size,
                    load,
                    cost,
                    leg,
                    soonest,
                    latest,
                    distance,
                    demand,
                    service,
                    opens,
                    closes,
                    timed,
                )
        total = new if accepted else total
        best = min(best, total)
    return best
