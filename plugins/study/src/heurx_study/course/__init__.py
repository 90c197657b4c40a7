"""A ready study of annealing, tabu search, a genetic algorithm and GRASP, in their textbook forms."""
