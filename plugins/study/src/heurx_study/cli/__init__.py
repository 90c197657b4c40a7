"""`heurx study` and `heurx tune`."""
