"""A run: its random generator, budget, counts, best solution and trace, and the clock around them."""
