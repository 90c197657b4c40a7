import itertools
from importlib.util import find_spec

import numpy as np
import pytest

import heurx

MATRICES = np.random.default_rng(1).integers(-9, 20, size=(2, 6, 6))


def cost(order):
    return (MATRICES[0] * MATRICES[1][np.ix_(order, order)]).sum()


@pytest.mark.parametrize("check", heurx.checks_for("qap", instance=MATRICES), ids=str)
def test_contract(check):
    check()


@pytest.mark.skipif(not find_spec("heurx_tsp"), reason="heurx-tsp is not installed")
@pytest.mark.parametrize("instance", ["uniform:12", {"distances": np.abs(MATRICES[0]) * (1 - np.eye(6))}])
def test_relocate(instance):
    heurx.check("tsp", instance=instance, neighbourhood="relocate", compile=False)


@pytest.mark.parametrize("search", ["tabu", "sa", "ga", "grasp", "ils"])
def test_an_asymmetric_file_matches_brute_force(search, tmp_path):
    pytest.importorskip(f"heurx_{search}")
    (tmp_path / "six.dat").write_text("6\n\n" + " ".join(map(str, MATRICES.ravel())))
    result = heurx.compose("qap", search, tmp_path / "six.dat").run(max_evaluations=3000, seed=1)
    assert result.objective == cost(result.solution) == min(map(cost, itertools.permutations(range(6))))


@pytest.mark.parametrize("text", ["", "1000000000 1 2", "1 2 x", "1 nan 2", "1 1e9 1e9", "-1 2 3", "1.5 1 1"])
def test_a_bad_file_is_refused(text, tmp_path):
    (tmp_path / "bad.dat").write_text(text)
    with pytest.raises(heurx.InputError, match="bad"):
        heurx.compose("qap", instance=tmp_path / "bad.dat")
