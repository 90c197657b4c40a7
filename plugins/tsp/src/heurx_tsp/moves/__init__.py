"""Neighbourhoods of a tour. Their sites are cities, and their attributes are edges."""
