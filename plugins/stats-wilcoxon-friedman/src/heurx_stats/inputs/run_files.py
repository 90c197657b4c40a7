"""Results of `heurx compose` as a long table."""


def table_of_runs(items, name): ...
