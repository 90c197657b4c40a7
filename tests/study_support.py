"""What the tests of studies and of clusters share. It runs uncompiled, so that workers start quickly."""

import os
import shutil
import subprocess
import sys
import time
import warnings
from contextlib import contextmanager
from pathlib import Path

import pytest
import tomli_w

import heurx
from heurx.plugins import installed
from heurx_study import Study

TOY = Path(__file__).parent / "plugins" / "study" / "heurx_toy.py"


def install_toy(folder, version="1.0"):
    about = folder / "heurx_toy.dist-info"
    about.mkdir(parents=True, exist_ok=True)
    (about / "METADATA").write_text(f"Metadata-Version: 2.1\nName: heurx-toy\nVersion: {version}\n")
    (about / "entry_points.txt").write_text("[heurx]\ntoy = heurx_toy\n")
    shutil.copy(TOY, folder)
    installed.cache_clear()
    return folder


@contextmanager
def toy_installed(folder):
    with pytest.MonkeyPatch.context() as patch, heurx.interpreted(), warnings.catch_warnings():
        warnings.simplefilter("ignore", heurx.PythonSpeedWarning)
        patch.syspath_prepend(install_toy(folder))
        patch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
        patch.setenv("HEURX_INTERPRET", "1")
        patch.setenv("PYTHONWARNINGS", "ignore")
        try:
            yield folder
        finally:
            sys.modules.pop("heurx_toy", None)
            installed.cache_clear()


def toy_study(options=None, **changes):
    return {
        "problem": "toy",
        "instances": ["random:8,seed={1..2}"],
        "seeds": 2,
        "budget": {"max_evaluations": 20},
        "algorithms": {"unruly": {"options": options or {}}},
    } | changes


def saved(study, path):
    path.write_text(tomli_w.dumps(study), encoding="utf-8")
    return path


def outcomes(folder):
    """All about a study's runs that does not depend on the clock."""
    with Study(folder) as study:
        return {
            (run.phase, run.instance, run.variant, run.seed): (
                (run.objective, run.evaluations, run.iterations, study.result(run).solution)
                if run.status == "done"
                else run.status
            )
            for run in study.runs(None, pending=True)
        }


def stored(folder):
    try:
        with Study(folder) as study:
            return len(study.runs(None))
    except heurx.InputError:
        return 0


def started(*arguments, **options):
    command = [sys.executable, "-m", "heurx", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
