"""The largest data and networks that are accepted."""

from heurx.errors import InputError

MAX_CLASSES = 1_000
MAX_WEIGHTS = 1_000_000
MAX_LAYERS = 100
MAX_CELLS = 100_000_000
"""Rows times units. Each takes 16 bytes of the search's caches."""


def check_cells(rows: int, units: int) -> None:
    if rows * units > MAX_CELLS:
        raise InputError(
            f"{rows:,} rows through {units:,} units pass the limit of {MAX_CELLS:,} for rows times units",
            "use a sample of the rows, fewer columns or smaller hidden layers",
        )


def check_network(sizes: tuple[int, ...], weights: int, rows: int) -> None:
    if len(sizes) > MAX_LAYERS:
        raise InputError(f"the network has {len(sizes):,} layers; the limit is {MAX_LAYERS}", "use fewer")
    if weights > MAX_WEIGHTS:
        raise InputError(
            f"a {'-'.join(map(str, sizes))} network has {weights:,} weights; the limit is {MAX_WEIGHTS:,}",
            "use smaller hidden layers or fewer columns",
        )
    check_cells(rows, sum(sizes))
