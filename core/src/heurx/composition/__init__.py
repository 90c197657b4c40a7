"""From names and options to a plan, and from a plan to a result."""
