"""Where the bundled plugins' names live, so that asking for a missing one says what to install."""

_FOLDERS = {
    "tsp": ["tsp"],
    "knapsack": ["knapsack"],
    "mlp-training": ["mlp-training", "predict"],
    "model": ["derived", "early-metropolis", "measured"],
    "sa": ["sa", "metropolis", "threshold", "late-acceptance", "great-deluge"],
    "tabu": ["tabu"],
    "ga": ["ga"],
    "grasp": ["grasp"],
    "ils": ["ils"],
    "lns": ["lns"],
    "routing": ["routing"],
    "cma-es": ["cma-es", "quasi-newton", "coordinate-search", "one-plus-lambda"],
    "stats-wilcoxon-friedman": ["compare"],
    "study": ["study", "tune"],
    "course": ["course"],
    "dask": ["dask"],
    "report": ["report"],
}


def folder_of(name: str) -> str | None:
    """The folder under `plugins/` of the bundled distribution that brings `name`."""
    return next((folder for folder, names in _FOLDERS.items() if name in names), None)
