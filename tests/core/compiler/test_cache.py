import os
import subprocess
import sys

import numpy as np

import heurx
from heurx.compiler import cache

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


def start(folder, offset, name="cache"):
    environment = os.environ | {"HEURX_CACHE": str(folder / name), "PYTHONDONTWRITEBYTECODE": "1"}
    command = [sys.executable, "program.py", str(offset)]
    return subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True)


def outcome(process):
    """The result, and how many programs were compiled."""
    return tuple(map(int, process.communicate()[0].split()))


def test_the_cache_survives_races_damage_edits_and_a_folder_that_cannot_be_written(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    (tmp_path / "helpers.py").write_text(HELPERS.format(2))
    racing = [start(tmp_path, offset) for offset in (0, 100, 0)]
    assert [outcome(process)[0] for process in racing] == [6, 106, 6]
    assert outcome(start(tmp_path, 100)) == (106, 0)

    first, *others = (tmp_path / "cache").iterdir()
    first.write_bytes(others[0].read_bytes())
    for path in others:
        path.write_bytes(path.read_bytes()[:100])
    assert [outcome(start(tmp_path, offset)) for offset in (0, 100)] == [(6, 1), (106, 0)]

    (tmp_path / "helpers.py").write_text(HELPERS.format(5))
    assert outcome(start(tmp_path, 0)) == (15, 1)
    assert outcome(start(tmp_path, 0, name="program.py/under a file")) == (15, 1)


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


def test_a_full_cache_drops_what_was_used_longest_ago_and_nothing_of_the_users(tmp_path, monkeypatch):
    monkeypatch.setenv("HEURX_CACHE", str(tmp_path))
    monkeypatch.setenv("HEURX_CACHE_MB", "0.1")
    (tmp_path / "notes.txt").write_text("mine")
    keys = [f"{number:032x}" for number in range(100)]
    for number, key in enumerate(keys):
        cache.save(key, bytes(5000))
        os.utime(tmp_path / key, (number, number))
        assert cache.load(keys[0])
        assert sum(path.stat().st_size for path in tmp_path.iterdir()) <= 100_000
    assert cache.load(keys[-1]) and not cache.load(keys[1]) and (tmp_path / "notes.txt").exists()
