from .optima import known_optimum as known_optimum
from .sources import load_cities as load_cities
from .tours import format_tour as format_tour
from .tours import order_of_ids as order_of_ids
from .tours import read_tour as read_tour
