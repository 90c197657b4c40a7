"""What the suites share. A suite is a module with `PARTS`, a dict of functions that each print a table."""

import hashlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import platformdirs
from uv import find_uv_bin

PEERS = Path(__file__).with_name("peers")


def data_folder():
    if not os.environ.get("HEURX_DATA"):
        sys.exit("Set HEURX_DATA to the folder of benchmark instances; see docs/benchmarks/README.md.")
    return Path(os.environ["HEURX_DATA"])


def environment(*requirements):
    """The Python of an environment that holds only these, of which one may be "python>=3.12".

    Peers are opponents, never dependencies.
    """
    key = hashlib.sha256(" ".join(requirements).encode()).hexdigest()[:12]
    folder = Path(platformdirs.user_cache_dir("heurx-benchmarks"), key)
    python, ready = folder / ("Scripts" if os.name == "nt" else "bin") / "python", folder / "ready"
    if not ready.exists():
        wanted = next(
            (r.removeprefix("python") for r in requirements if r.startswith("python>")), sys.executable
        )
        requirements = [r for r in requirements if not r.startswith("python>")]
        subprocess.run([find_uv_bin(), "venv", "-q", "--clear", "-p", wanted, folder], check=True)
        subprocess.run([find_uv_bin(), "pip", "install", "-q", "-p", python, *requirements], check=True)
        ready.touch()
    return python


def peer(driver, requirements, **task):
    """Run peers/DRIVER.py in its own environment: one JSON object in, and one out as the last line."""
    command = [environment(*requirements), PEERS / f"{driver}.py"]
    given = json.dumps(task, default=lambda value: value.tolist() if hasattr(value, "tolist") else str(value))
    done = subprocess.run(command, input=given, stdout=subprocess.PIPE, text=True, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def timed_command(*arguments, **environment):
    """The seconds that a heurx command takes, start-up included, and its standard output."""
    began = time.perf_counter()
    command = [sys.executable, "-m", "heurx", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - began, done.stdout


def table(title, header, rows):
    """Print Markdown, a row as soon as it is known."""
    print(f"\n{title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
