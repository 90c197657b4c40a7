from .errors import ModelError as ModelError
from .graph.expression import Expression as Expression
from .graph.scans import scan as scan
from .model import Model as Model
