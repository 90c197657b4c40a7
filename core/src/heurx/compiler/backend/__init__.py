"""All use of numba's low-level API. It is tied to the range of versions in core's pyproject.toml."""
