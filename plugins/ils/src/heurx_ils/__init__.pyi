from .acceptance import NotWorse as NotWorse
from .acceptance import RandomWalk as RandomWalk
from .acceptance import Slack as Slack
from .search import IteratedLocalSearch as IteratedLocalSearch
