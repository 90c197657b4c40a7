"""A ready study of annealing, tabu search, a genetic algorithm and GRASP, in their textbook forms."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
