from .executor import DaskExecutor as DaskExecutor
