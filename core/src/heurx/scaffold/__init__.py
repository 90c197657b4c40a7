"""The starting point of a new plugin."""
