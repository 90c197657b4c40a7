"""Finds a square of distances in rows of cells, and tells its labels from its numbers."""
