"""Crossovers that need only an encoding."""
