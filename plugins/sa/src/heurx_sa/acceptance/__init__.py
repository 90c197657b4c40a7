"""Acceptance criteria: whether to go to a dearer solution."""
