"""Figures. Each takes numbers that were worked out elsewhere, and returns a matplotlib figure."""
