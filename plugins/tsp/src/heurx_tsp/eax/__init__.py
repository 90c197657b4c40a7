"""Edge assembly crossover (Nagata and Kobayashi 1997, 2013)."""
