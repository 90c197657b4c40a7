"""The components that any problem gets from its encoding."""

from heurx.plugins import Entry, hookimpl


@hookimpl
def heurx_constructions() -> list[Entry]:
    return [Entry("random", "heurx.encodings.random:RandomPermutation", "A random order.", "permutation")]
