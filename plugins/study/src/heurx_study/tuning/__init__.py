"""Chooses configurations on some instances, and judges them on the rest."""
