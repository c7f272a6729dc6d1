"""Export a trained pipeline, so that it runs without torch."""

import copy
import shutil
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.util import load_model_from_config
from thinc.api import Config

from asqp import evaluation, scoring
from asqp.errors import InputError
from asqp.training.corpus import read_reviews
from asqp.training.quantize import to_onnx

ENCODER = "encoder"
_CALIBRATION = 16  # Texts.


def export_pipeline(nlp: Language, texts: list[str]) -> Language:
    """The same pipeline with an int8 encoder, calibrated on `texts`. It spoils `nlp`."""
    trained = nlp.config.interpolate()
    config = Config({section: copy.deepcopy(trained[section]) for section in ("nlp", "components")})
    config["components"][ENCODER]["model"] = {"@architectures": "asqp.OnnxEncoder.v1"}
    exported = load_model_from_config(config, auto_fill=True, meta=copy.deepcopy(nlp.meta))
    left_out = [ENCODER, "vocab"]  # The vocabulary holds every word of the training data.
    exported.from_bytes(nlp.to_bytes(exclude=left_out), exclude=left_out)
    source: Any = nlp.get_pipe(ENCODER)
    target: Any = exported.get_pipe(ENCODER)
    shim = source.model.shims[0]
    docs = nlp.pipe(texts[:_CALIBRATION], disable=nlp.pipe_names[nlp.pipe_names.index(ENCODER) :])
    windows = [shim.splitter(doc).ids[0] for doc in docs]
    target.model.shims[0].load(to_onnx(shim.transformer, windows), shim.splitter)
    target.model.set_dim("nO", source.model.get_dim("nO"))
    exported.meta["encoder"] = shim.settings["name"]
    return exported


def export(model: Path, dev: Path, output: Path, max_loss: float = 0.01) -> None:
    """Export MODEL to OUTPUT, unless that costs more than --max-loss of F1 on DEV."""
    nlp, gold = spacy.load(model), read_reviews(dev)
    predictions = [evaluation.predict(nlp, gold)]
    exported = export_pipeline(nlp, [review.text for review in gold])
    predictions.append(evaluation.predict(exported, gold))
    for task in ("ate", "asqp"):
        before, after = (scoring.prf(gold, found, task)["f"] for found in predictions)
        print(f"{task} F1 on dev: {before:.4f} in torch, {after:.4f} exported")
        if before - after > max_loss:
            raise InputError(f"Export costs {before - after:.4f} of {task} F1, over {max_loss}.")
    shutil.rmtree(output, ignore_errors=True)
    output.parent.mkdir(parents=True, exist_ok=True)
    exported.to_disk(output)
