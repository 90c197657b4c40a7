"""The components that any problem gets from its encoding."""

from heurx.plugins import Entry, hookimpl

_RANDOM, _MOVES = "heurx.encodings.random", "heurx.encodings.neighbourhoods"
_SPACE = "heurx.space.operators"


@hookimpl
def heurx_constructions() -> list[Entry]:
    return [
        Entry("random", f"{_RANDOM}:RandomPermutation", "A random order.", "permutation"),
        Entry("random", f"{_RANDOM}:RandomPermutation", "Random lists.", "lists"),
        Entry("random", f"{_RANDOM}:RandomBits", "Random bits.", "bits"),
        Entry("random", f"{_RANDOM}:RandomIntegers", "Random integers.", "integers"),
        Entry("random", f"{_RANDOM}:RandomOrderedIntegers", "Random amounts.", "ordered-integers"),
        Entry("random", f"{_RANDOM}:RandomReals", "Random numbers within the bounds.", "reals"),
        Entry("random", f"{_SPACE}:RandomMembers", "A random value for each member.", "space"),
    ]


@hookimpl
def heurx_neighbourhoods() -> list[Entry]:
    return [
        Entry("swap", f"{_MOVES}:Swap", "Two items change places.", "permutation"),
        Entry("insert", f"{_MOVES}:Insert", "One item moves to another place.", "permutation"),
        Entry("reverse", f"{_MOVES}:Reverse", "A stretch of the order is reversed.", "permutation"),
        Entry("relocate", f"{_MOVES}:Relocate", "One item moves to another place, in any list.", "lists"),
        Entry("swap", f"{_MOVES}:SwapItems", "Two items change places.", "lists"),
        Entry("reverse", f"{_MOVES}:ReverseInList", "A stretch of one list is reversed.", "lists"),
        Entry("tails", f"{_MOVES}:Tails", "Two lists exchange their tails (2-opt*).", "lists"),
        Entry("flip", f"{_MOVES}:Flip", "One bit changes.", "bits"),
        Entry("flip-run", f"{_MOVES}:FlipRun", "A few adjacent bits change.", "bits"),
        Entry("exchange", f"{_MOVES}:Exchange", "A 1 and a 0 change places.", "bits"),
        Entry("change", f"{_MOVES}:Change", "One value becomes any other.", "integers"),
        Entry("shift", f"{_MOVES}:Shift", "One amount goes up or down.", "ordered-integers"),
        Entry("step", f"{_MOVES}:Step", "One value changes, by a step of learnt size.", "reals"),
        Entry("direction", f"{_MOVES}:Direction", "All values change, along learnt directions.", "reals"),
        Entry("leap", f"{_MOVES}:Leap", "One value changes by a large share of its range.", "reals"),
        Entry("members", f"{_SPACE}:Members", "One member changes, by a move of its encoding.", "space"),
        Entry("leap", f"{_SPACE}:MemberLeap", "As members, with large steps for real numbers.", "space"),
    ]
