"""Ways for children to enter the population."""
