"""The Held-Karp lower bound (1970, 1971), and the edge costs that its multipliers give."""
