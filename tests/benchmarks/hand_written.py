"""What an expert would write for three of the gallery's problems: a solution, and one move with its delta."""

import numpy as np

import heurx


class Instance(heurx.Instance):
    """`solution_of` makes the solution, and `moves_of` its neighbourhood."""

    def __init__(self, encoding, solution_of, moves_of):
        self.encoding, self._solution_of, self._moves = encoding, solution_of, _Moves(of=moves_of)

    def solution(self):
        return self._solution_of(self.encoding.row())

    def defaults(self, search, budget):
        return {"neighbourhood": self._moves}


@heurx.component
class _Moves:
    of: object

    def build(self, scene):
        return self.of(scene.solution)


@heurx.compiled(unchecked=True)
class Loads(heurx.Solution):
    costs: heurx.Array
    weights: heurx.Array
    capacity: heurx.Array
    room: heurx.Array

    def refresh(self):
        heurx.copy_into(self.room, self.capacity)
        for job, agent in enumerate(self.values):
            self.room[agent] -= self.weights[job, agent]

    def evaluate(self):
        total = 0.0
        for job, agent in enumerate(self.values):
            total += self.costs[job, agent]
        for room in self.room:
            total += 2 * max(0, -room)
        return total


@heurx.compiled(unchecked=True)
class Reassign(heurx.Changes):
    loads: Loads

    def delta(self, move):
        (job, new), loads = move, self.loads
        old = self.values[job]
        left, joined = loads.room[old], loads.room[new]
        before = max(0, -left) + max(0, -joined)
        after = max(0, -left - loads.weights[job, old]) + max(0, loads.weights[job, new] - joined)
        return float(loads.costs[job, new] - loads.costs[job, old] + 2 * (after - before))

    def apply(self, move):
        (job, new), loads = move, self.loads
        loads.room[self.values[job]] += loads.weights[job, self.values[job]]
        loads.room[new] -= loads.weights[job, new]
        self.make(move)


def assignment(cost, weight, capacity):
    agents, jobs = cost.shape
    return Instance(
        heurx.Integers(jobs, agents),
        lambda row: Loads(row, cost.T.copy(), weight.T.copy(), capacity, capacity.copy()),
        lambda loads: Reassign(loads.values, agents, loads),
    )


@heurx.compiled(unchecked=True)
class Cut(heurx.Solution):
    starts: heurx.Array
    others: heurx.Array
    weights: heurx.Array
    gains: heurx.Array

    def refresh(self):
        for vertex in range(len(self.values)):
            self.gains[vertex] = 0
            for edge in range(self.starts[vertex], self.starts[vertex + 1]):
                same = self.values[self.others[edge]] == self.values[vertex]
                self.gains[vertex] += self.weights[edge] if same else -self.weights[edge]

    def evaluate(self):
        return (self.gains.sum() - self.weights.sum()) / 4


@heurx.compiled(unchecked=True)
class Cross(heurx.Flips):
    cut: Cut

    def delta(self, move):
        return float(-self.cut.gains[move[0]])

    def apply(self, move):
        vertex, cut = move[0], self.cut
        self.make(move)
        cut.gains[vertex] *= -1
        for edge in range(cut.starts[vertex], cut.starts[vertex + 1]):
            same = self.values[cut.others[edge]] == self.values[vertex]
            cut.gains[cut.others[edge]] += (4 * same - 2) * cut.weights[edge]


def max_cut(vertices, u, v, weight):
    order = np.argsort(np.append(u, v))
    edges = (
        np.searchsorted(np.append(u, v)[order], np.arange(vertices + 1)),
        np.append(v, u)[order],
        np.tile(weight, 2)[order],
    )
    return Instance(
        heurx.Bits(vertices),
        lambda row: Cut(row, *edges, np.zeros(vertices, int)),
        lambda cut: Cross(cut.values, cut),
    )


@heurx.compiled(unchecked=True)
class Ends(heurx.Solution):
    duration: heurx.Array
    ends: heurx.Array

    def refresh(self):
        self.schedule(self.ends, 0)

    def schedule(self, ends, first):
        """From a position on, given the ends before it."""
        for position in range(first, len(self.values)):
            end, job = 0, self.values[position]
            before = self.ends[position] if position == first else ends[position]
            for machine in range(len(before)):
                ends[position + 1, machine] = end = max(end, before[machine]) + self.duration[job, machine]
        return float(ends[-1, -1])

    def evaluate(self):
        return float(self.ends[-1, -1])


@heurx.compiled(unchecked=True)
class Reinsert(heurx.Insertions):
    shop: Ends
    trial: heurx.Array

    def delta(self, move):
        self.make(move)
        span = self.shop.schedule(self.trial, min(move))
        self.unmake(move)
        return span - self.shop.cost

    def apply(self, move):
        self.make(move)
        self.shop.schedule(self.shop.ends, min(move))


def flow_shop(duration):
    ends = np.zeros((len(duration) + 1, duration.shape[1]), int)
    return Instance(
        heurx.Permutation(len(duration)),
        lambda row: Ends(row, duration.copy(), ends.copy()),
        lambda shop: Reinsert(shop.values, shop, ends.copy()),
    )
