"""Tabu memories."""
