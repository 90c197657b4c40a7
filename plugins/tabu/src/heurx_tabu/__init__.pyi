from .memories.attributes import Attributes as Attributes
from .memories.nothing import NoMemory as NoMemory
from .memories.solutions import Solutions as Solutions
from .options import TabuSearch as TabuSearch
