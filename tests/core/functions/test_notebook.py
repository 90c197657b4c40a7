"""What a user of Jupyter does, in a real kernel."""

import base64
import os
import sys

import pytest
from jupyter_client import KernelManager

CELL = """
import heurx, pandas
space = heurx.Space(rate=heurx.Real(0, 1), tag=heurx.Choice("<b>bold</b>", "plain"))
@heurx.helper
def square(value):
    return value * value
def cost(x):
    return square(x.rate - 0.5) + (x.tag == "plain")
result = heurx.minimize(cost, space, max_evaluations=60, seed=1, processes=2, progress=True)
result
"""
ENDLESS = """
def slow(x):
    print("called", flush=True)
    return cost(x)
heurx.minimize(slow, space, time_limit=600).stop_reason
"""


@pytest.fixture(scope="module")
def kernel():
    manager = KernelManager()
    manager.kernel_spec.argv[0] = sys.executable
    manager.start_kernel(env=os.environ | {"HEURX_INTERPRET": "1"})
    client = manager.blocking_client()
    client.start_channels()
    client.wait_for_ready(300)

    def run(code, interrupt=False):
        """What the cell shows, by MIME type, and what it prints, by stream."""
        shown = {}

        def note(message):
            content = message["content"]
            assert message["msg_type"] != "error", content["traceback"]
            if message["msg_type"] == "stream":
                if interrupt and not shown:
                    manager.interrupt_kernel()
                shown[content["name"]] = shown.get(content["name"], "") + content["text"]
            shown.update(content.get("data", {}))

        client.execute_interactive(code, output_hook=note, timeout=300)
        return shown

    run("import multiprocessing; multiprocessing.set_start_method('spawn')")
    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_a_notebook_runs_shows_plots_and_interrupts(kernel):
    shown = kernel(CELL)
    assert "&lt;b&gt;bold" in shown["text/html"] and "<b>" not in shown["text/html"]
    assert "60 evaluations" in shown["stderr"].split("\r")[-1] and shown["stderr"].count("\n") == 1
    assert base64.b64decode(kernel("result.plot()")["image/png"]).startswith(b"\x89PNG")
    assert kernel("pandas.DataFrame(result.trace).best.min() == result.objective")["text/plain"] == "np.True_"
    assert kernel(ENDLESS, interrupt=True)["text/plain"] == "'interrupted'"
