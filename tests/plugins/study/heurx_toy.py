"""A plugin that the tests of studies install: a tiny problem, and a search that misbehaves on request."""

import os
import signal
import time
from pathlib import Path
from typing import ClassVar, Literal

import numpy as np

import heurx
from heurx.files import read_text
from heurx.plugins import Entry, hookimpl


@hookimpl
def heurx_problems():
    return [Entry("toy", "heurx_toy:Toy", "Orders numbers so that their weighted sum is least.")]


@hookimpl
def heurx_searches():
    return [Entry("unruly", "heurx_toy:Unruly", "Climbs, after some mischief.")]


@heurx.compiled
class Order(heurx.Solution):
    numbers: heurx.Array

    def evaluate(self):
        total = 0.0
        for place in range(len(self.values)):
            total += (place + 1) * self.numbers[self.values[place]]
        return total


class Numbers(heurx.Instance):
    def __init__(self, name, numbers, maximize):
        self.name, self.numbers, self.maximize = name, numbers, maximize
        self.encoding = heurx.Permutation(len(numbers))

    def solution(self):
        return Order(self.encoding.row(), self.numbers)

    def defaults(self, search, budget):
        return {"neighbourhood": "swap"}

    def checksum(self):
        return heurx.checksum_of(self.numbers)


@heurx.component
class Random:
    size: int = heurx.option(8, "How many numbers.", minimum=2)
    seed: int = heurx.option(0, "Fixes them.")


@heurx.component
class Toy:
    negated: bool = heurx.option(False, "Maximise minus the sum.")

    def load(self, source):
        if drawn := heurx.generator_named(source, {"random": Random()}):
            name, numbers = source, np.random.default_rng(drawn.seed).integers(1, 1000, drawn.size)
        else:
            name, numbers = Path(source).stem, np.array(read_text(source).split(), int)
        return Numbers(name, numbers.astype(float), self.negated)


@heurx.component
class Unruly:
    roles: ClassVar = {"neighbourhood": None}

    mischief: Literal["none", "raise", "hang", "exit", "die", "print", "terminate"] = heurx.option(
        "none", "What to do first."
    )
    unless: str = heurx.option("", "A file whose presence makes it behave.")
    pause: float = heurx.option(0.0, "Seconds to wait.")
    diary: str = heurx.option("", "A file that gets the process, its processors and the times of each run.")
    sloth: float = heurx.option(0.0, "The share of improvements to ignore.", minimum=0, tune=(0, 1))
    choosy: bool = heurx.option(False, "Refuse to be built.")

    def build(self, scene):
        if self.choosy:
            raise heurx.InputError("it is too choosy")
        return Climb(self, scene.run, scene.part("neighbourhood"))


class Climb:
    def __init__(self, options, run, moves):
        self.options, self.run, self.moves = options, run, moves

    def search(self):
        options, run, began = self.options, self.run, time.monotonic()
        if not (options.unless and Path(options.unless).exists()):
            MISCHIEF[options.mischief]()
        time.sleep(options.pause)
        while run.next_iteration():
            move = self.moves.random_move(run.rng)
            delta = run.price(self.moves, move)
            if run.improves(delta) and run.rng.unit() >= options.sloth:
                run.apply(self.moves, move, delta)
        if options.diary:
            with Path(options.diary).open("a") as diary:
                diary.write(f"{[os.getpid(), sorted(os.sched_getaffinity(0)), began, time.monotonic()]}\n")


MISCHIEF = {
    "none": lambda: None,
    "raise": lambda: 1 / 0,
    "hang": lambda: time.sleep(1000),
    "exit": lambda: os._exit(7),
    "die": lambda: os.kill(os.getpid(), signal.SIGKILL),
    "print": lambda: print("noise on standard output", flush=True),
    "terminate": lambda: (os.kill(os.getpid(), signal.SIGTERM), time.sleep(0.1)),
}
