"""The quadratic assignment problem for heurx, and a neighbourhood for its tsp."""
