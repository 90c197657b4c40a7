"""The model file: versioned JSON, which is only ever read as data."""

import json
import math
import os
from itertools import pairwise
from typing import Any, get_type_hints

import cattrs
import numpy as np

from heurx.errors import InputError
from heurx.files import read_text, write_atomically
from heurx_mlp_training.model.coding import Coding
from heurx_mlp_training.model.inputs import Category, Number
from heurx_mlp_training.model.network import Network
from heurx_mlp_training.model.targets import Classes, Quantities
from heurx_mlp_training.model.trained import Model

FORMAT, VERSION = "heurx-mlp-model", 1
_FIX = "give a file that `heurx compose --problem mlp-training --save-solution` wrote"

_converter = cattrs.Converter(detailed_validation=False)
_converter.register_structure_hook(get_type_hints(Classes)["labels"], lambda labels, _: tuple(labels))


def model_text(model: Model) -> str:
    content = {
        "format": FORMAT,
        "version": VERSION,
        "coding": _converter.unstructure(model.coding),
        "network": _converter.unstructure(model.network),
        "layers": [layer.tolist() for layer in model.network.layers(model.weights)],
    }
    return json.dumps(content, allow_nan=False) + "\n"


def save_model(model: Model, path: str | os.PathLike[str]) -> None:
    write_atomically(path, model_text(model))


def load_model(path: str | os.PathLike[str]) -> Model:
    text = read_text(path)
    try:
        content = json.loads(text, parse_float=_finite, parse_constant=_finite)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a model file: {error}", _FIX) from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise InputError(f"{path} is not a model file: its format is not {FORMAT!r}", _FIX)
    if content.get("version") != VERSION:
        problem = (
            f"{path} has the model format version {content.get('version')!r}, and this heurx reads {VERSION}"
        )
        raise InputError(problem, "upgrade heurx-mlp-training, or train the model again")
    try:
        return _model(content)
    except KeyError as error:
        raise InputError(f"the model in {path} is damaged: it lacks {error}", _FIX) from None
    except (TypeError, ValueError, OverflowError, cattrs.errors.CattrsError) as error:
        raise InputError(f"the model in {path} is damaged: {error}", _FIX) from None


def _finite(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError(f"{text[:60]} is not a finite number")
    return value


def _model(content: dict[str, Any]) -> Model:
    coding = _converter.structure(content["coding"], Coding)
    network = _converter.structure(content["network"], Network)
    layers = [np.array(layer, np.float64) for layer in content["layers"]]
    sizes = network.sizes
    if [layer.shape for layer in layers] != [(b, a + 1) for a, b in pairwise(sizes)]:
        raise ValueError(f"its layers do not have the sizes {list(sizes)}")
    if not layers or min(sizes) < 1 or (sizes[0], sizes[-1]) != (coding.width, coding.target.width):
        raise ValueError(f"its columns do not fit a network of the sizes {list(sizes)}")
    weights = np.concatenate([layer.ravel() for layer in layers])
    if not np.isfinite(weights).all():
        raise ValueError("a weight is not a number")
    _check_coding(coding)
    return Model(coding, network, weights)


def _check_coding(coding: Coding) -> None:
    target = coding.target
    for item in [*coding.inputs, *(target.columns if isinstance(target, Quantities) else [target])]:
        if item.name not in coding.columns or not _is_sound(item):
            raise ValueError(f"what it says of the column {item.name!r} is unusable")


def _is_sound(item: Number | Category | Classes) -> bool:
    if isinstance(item, Number):
        return 0 < item.scale < math.inf and math.isfinite(item.centre)
    if isinstance(item, Category):
        return len(item.values) == len(item.shares) and all(0 <= share <= 1 for share in item.shares)
    kinds = set(map(type, item.labels))
    return (kinds == {str} or kinds <= {int, float}) and len(set(item.labels)) == len(item.labels) > 1
