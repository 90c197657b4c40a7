"""Breeding with an incremental crossover, where a child costs only what changes."""
