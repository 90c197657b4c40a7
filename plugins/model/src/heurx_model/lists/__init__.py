"""Decisions that divide items among ordered lists."""
