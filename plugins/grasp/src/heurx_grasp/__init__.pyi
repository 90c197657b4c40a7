from .construction import GreedyRandomised as GreedyRandomised
from .search import Grasp as Grasp
