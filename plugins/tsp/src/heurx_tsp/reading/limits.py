"""The largest instances that are accepted."""

from heurx.errors import InputError

MAX_CITIES = 10_000_000
MAX_MATRIX_CITIES = 20_000
# Sums of squares and of whole tours stay finite below this.
MAX_MAGNITUDE = 1e100


def check_size(count: int, where: str, *, matrix: bool = False) -> None:
    limit, form = (MAX_MATRIX_CITIES, "a distance matrix") if matrix else (MAX_CITIES, "coordinates")
    if not 1 <= count <= limit:
        raise InputError(f"{where}: there are {count:,} cities", f"give from 1 to {limit:,} cities as {form}")
