"""From tables, run files and studies to one score per instance and algorithm."""
