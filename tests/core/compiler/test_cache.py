import os
import subprocess
import sys

import numpy as np

import heurx

PROGRAM = """
import sys, heurx, helpers

@heurx.compiled
class Scaled:
    value: int
    def result(self):
        return helpers.scale(self.value) + OFFSET

OFFSET = int(sys.argv[1])
print(Scaled(3).result(), heurx.overhead.compilations)
"""
HELPERS = "import heurx\n@heurx.helper\ndef scale(value):\n    return {} * value\n"
ALLOCATING = "import heurx\n@heurx.helper\ndef scale(value):\n    return len([1.0] * value)\n"


def start(folder, offset, cache="cache"):
    environment = os.environ | {"HEURX_CACHE": str(folder / cache), "PYTHONDONTWRITEBYTECODE": "1"}
    command = [sys.executable, "program.py", str(offset)]
    return subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True)


def outcome(process):
    """The result, and how many programs were compiled."""
    return tuple(map(int, process.communicate()[0].split()))


def test_the_cache_survives_races_damage_edits_and_a_folder_that_cannot_be_written(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    (tmp_path / "helpers.py").write_text(HELPERS.format(2))
    racing = [start(tmp_path, offset) for offset in (0, 100, 0, 100)]
    assert [outcome(process)[0] for process in racing] == [6, 106, 6, 106]
    assert outcome(start(tmp_path, 100)) == (106, 0)

    first, second = (tmp_path / "cache").iterdir()
    first.write_bytes(second.read_bytes())
    second.write_bytes(second.read_bytes()[:500])
    assert [outcome(start(tmp_path, offset)) for offset in (0, 100, 0)] == [(6, 1), (106, 1), (6, 0)]

    (tmp_path / "helpers.py").write_text(HELPERS.format(5))
    assert outcome(start(tmp_path, 0)) == (15, 1)
    assert outcome(start(tmp_path, 0, cache="program.py/under a file")) == (15, 1)


def test_cached_code_outlives_the_module_that_it_came_from(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    (tmp_path / "helpers.py").write_text(ALLOCATING)
    assert outcome(start(tmp_path, 0)) == (3, 1)
    (tmp_path / "helpers.py").rename(tmp_path / "moved.py")
    (tmp_path / "program.py").write_text(PROGRAM.replace("helpers\n", "moved as helpers\n"))
    assert outcome(start(tmp_path, 0)) == (3, 0)


def test_a_notebook_sees_globals_that_change_after_the_class_is_defined():
    cell = {"heurx": heurx, "RATE": 2, "TABLE": np.array([10])}
    exec("@heurx.compiled\nclass Part:\n    def value(self):\n        return RATE + TABLE[0]", cell)
    assert cell["Part"]().value() == 12
    cell["RATE"] = 3
    assert cell["Part"]().value() == 13
    cell["TABLE"][0] = 20
    assert cell["Part"]().value() == 23
