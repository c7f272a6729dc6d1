"""Export a trained pipeline, so that it runs without torch."""

import copy
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from spacy.language import Language
from spacy.util import load_model_from_config
from thinc.api import Config

from asqp import scoring
from asqp.errors import InputError
from asqp.scoring import evaluation
from asqp.training.corpus import read_reviews
from asqp.training.quantize import to_onnx

ENCODER = "encoder"
_CALIBRATION = 16  # Texts.


def export_pipeline(nlp: Language, texts: list[str], blockwise: bool = False) -> Language:
    """The same pipeline with an int8 encoder, calibrated on `texts`. It spoils `nlp`."""
    trained = nlp.config.interpolate()
    config = Config({section: copy.deepcopy(trained[section]) for section in ("nlp", "components")})
    config["components"][ENCODER]["model"] = {"@architectures": "asqp.OnnxEncoder.v1"}
    exported = load_model_from_config(config, auto_fill=True, meta=copy.deepcopy(nlp.meta))
    # The config has the trainer's paths, and the vocabulary every word of the training data.
    left_out = [ENCODER, "config", "vocab"]
    exported.from_bytes(nlp.to_bytes(exclude=left_out), exclude=left_out)
    source: Any = nlp.get_pipe(ENCODER)
    target: Any = exported.get_pipe(ENCODER)
    shim = source.model.shims[0]
    docs = nlp.pipe(texts[:_CALIBRATION], disable=nlp.pipe_names[nlp.pipe_names.index(ENCODER) :])
    windows = [shim.splitter(doc).ids[0] for doc in docs]
    target.model.shims[0].load(to_onnx(shim.transformer, windows, blockwise), shim.splitter)
    target.model.set_dim("nO", source.model.get_dim("nO"))
    exported.meta["encoder"] = shim.settings["name"]
    return exported


def export(model: Path, dev: Path, output: Path, max_loss: float = 0.01) -> None:
    """Export MODEL to OUTPUT in the fastest int8 that costs at most --max-loss of F1 on DEV."""
    gold = read_reviews(dev)

    def f1(nlp: Language) -> np.ndarray:
        with nlp.memory_zone():  # Dev's words stay out of the saved vocabulary.
            found = evaluation.predict(nlp, gold)
        return np.array([scoring.prf(gold, found, task)["f"] for task in ("ate", "asqp")])

    for blockwise in (False, True):
        nlp = spacy.load(model)
        before = f1(nlp)
        exported = export_pipeline(nlp, [review.text for review in gold], blockwise)
        del nlp
        after = f1(exported)
        kind = "block-wise int8" if blockwise else "int8"
        print(f"Aspect and quad F1 on dev: {before.round(4)} in torch, {after.round(4)} in {kind}")
        if (loss := (before - after).max()) <= max_loss:
            shutil.rmtree(output, ignore_errors=True)
            output.parent.mkdir(parents=True, exist_ok=True)
            exported.to_disk(output)
            return
    raise InputError(f"Export costs {loss:.4f} of F1 on dev, more than {max_loss}.")
