"""The learning curve."""

from typing import Any

from heurx import Result


def learning_curve(axes: Any, result: Result, instance: object) -> None:
    """Training and validation loss against evaluations, with the network returned marked."""
    curve, loss = result.metrics["learning_curve"], result.composition["instance"]["details"]["loss"]
    for name in ("training", "validation"):
        if name in curve:
            axes.plot(curve["evaluations"], curve[name], label=name)
    axes.axvline(curve["returned_at"], color="grey", linestyle=":", label="network returned")
    unit = "%" if loss == "classification-error" else "per row"
    axes.set(
        xscale="log",
        xlabel="evaluations",
        ylabel=f"{loss.replace('-', ' ')} ({unit})",
        title="Learning curve",
    )
    axes.set_ylim(bottom=0)
    axes.legend()
