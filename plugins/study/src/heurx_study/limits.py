"""How large a study may be. Each limit is checked before anything of that size is made."""

from heurx.errors import InputError

MAX_CHARACTERS = 2_000_000
MAX_INSTANCES = 100_000
MAX_VARIANTS = 10_000
MAX_RUNS = 2_000_000
MAX_SOLVER_OUTPUT = 1_000_000_000


def require_at_most(limit: int, count: int, things: str) -> None:
    if count > limit:
        raise InputError(f"the study has {count:,} {things}, and the limit is {limit:,}", "split it up")
