from .cma.search import CmaEs as CmaEs
from .coordinate_search import CoordinateSearch as CoordinateSearch
from .one_plus_lambda import OnePlusLambda as OnePlusLambda
from .quasi_newton import QuasiNewton as QuasiNewton
