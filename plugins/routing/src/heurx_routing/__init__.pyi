from .model import RoutingModel as RoutingModel
from .problem import Routing as Routing
from .problem import read as read
