"""Moves on a packing."""
