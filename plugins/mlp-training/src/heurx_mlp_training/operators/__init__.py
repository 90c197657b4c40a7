"""Moves and constructions."""
