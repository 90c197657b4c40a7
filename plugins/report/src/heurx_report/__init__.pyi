from .plots import plot_comparison as plot_comparison
from .plots import plot_run as plot_run
from .reporting import report as report
from .settings import Settings as Settings
