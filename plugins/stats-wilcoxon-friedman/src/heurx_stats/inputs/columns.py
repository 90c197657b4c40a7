"""What the columns of a result table are usually called, in English and Portuguese."""

from collections.abc import Iterable

from heurx.errors import InputError, suggest
from heurx.files import fold


def _also_qualified(*names: str) -> tuple[str, ...]:
    return (*names, *(f"{name} {word}" for word in ("name", "id") for name in names))


INSTANCE = (
    *_also_qualified(
        *("instance", "instância", "instances", "instâncias", "inst", "block", "data set", "problem"),
        *("problema", "benchmark", "function", "func", "file", "ficheiro", "arquivo", "case"),
    ),
    *("name", "nome", "id"),
)
ALGORITHM = _also_qualified(
    *("algorithm", "algoritmo", "algo", "alg", "heuristic", "heurística", "method", "método", "solver"),
    *("search", "configuration", "classifier", "metaheuristic", "optimizer", "optimiser"),
)
PERHAPS_ALGORITHM = _also_qualified("model", "modelo", "approach", "technique", "strategy", "variant")
ABSOLUTE = (
    *("objective", "objetivo", "objectivo", "objective value", "obj", "cost", "custo", "value", "valor"),
    *("result", "resultado", "fitness", "score", "length", "makespan", "profit", "lucro", "accuracy"),
)
OBJECTIVE = (*ABSOLUTE, "gap", "indicator value", "metric value", "best fitness", "best cost", "mean")
MEASURE = _also_qualified(
    *("measure", "measures", "metric", "metrics", "indicator", "statistic", "statistics", "stat", "stats"),
    *("criterion", "criteria", "medida", "métrica"),
)
SEED = (
    *("seed", "semente", "run", "execução", "replicate", "replication", "repetition", "rep", "trial"),
    *("execution id", "execution", "run number", "run no", "fold"),
)
REFERENCE = (
    *("reference", "referência", "ref", "optimum", "optimal", "opt", "ótimo", "óptimo", "best known", "bks"),
    *("lower bound", "lb", "limite inferior", "upper bound", "ub", "limite superior", "bound"),
)
SENSE = ("sense", "sentido")
FEASIBLE = ("feasible", "admissível", "viável")
SIZE = (
    *("size", "n", "dimension", "cities", "items", "nodes", "tamanho", "dimensão", "cidades"),
    *("dim", "dims", "dimensions", "vertices", "customers", "jobs", "variables"),
)
FACTS = ("edges", "arcs", "machines", "constraints", "vehicles", "capacity", "density", "features", "classes")
TIME = ("seconds", "time", "time (s)", "runtime", "cpu time", "tempo", "tempo (s)", "segundos")
DERIVED = (
    *("total", "sum", "soma", "difference", "diff", "delta", "ratio", "improvement", "speedup", "winner"),
    *("diferença", "improvement (%)"),
)


def is_among(name: str, names: Iterable[str]) -> bool:
    return fold(name) in map(fold, names)


def match(name: str, known: Iterable[str]) -> str:
    """The algorithm that the user means: spelt the same, or the only one so spelt but for case."""
    names = list(known)
    alike = [candidate for candidate in names if candidate.casefold() == name.casefold()]
    if name not in names and len(alike) != 1:
        raise InputError(f"there is no algorithm {name!r}", suggest(name, names[:50]))
    return name if name in names else alike[0]


def listing(names: Iterable[str], most: int = 10) -> str:
    """`a, b and c`, cut short if there are many."""
    items = list(names)
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return " and ".join([", ".join(items[:-1]), items[-1]]) if len(items) > 1 else "".join(items)
