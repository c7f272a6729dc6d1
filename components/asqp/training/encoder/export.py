"""Export a trained pipeline, so that it runs without torch."""

import copy
import random
import shutil
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.util import load_model_from_config
from thinc.api import Config

from asqp import scoring
from asqp.errors import InputError
from asqp.schema import Review
from asqp.scoring import evaluation
from asqp.scoring.coverage import coverage_by_group
from asqp.training.corpus import read_reviews
from asqp.training.encoder.quantize import to_onnx

ENCODER = "encoder"
_CALIBRATION = 32  # Texts.
_LANGUAGE_GAP = 0.15  # Of topic F1.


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


def _languages(nlp: Language, gold: list[Review], found: list[Review]) -> list[str]:
    """The pipeline's own, and the others in which it does nearly as well: not every encoder can."""
    scores = {k: row["topic_f"] or 0 for k, row in coverage_by_group(gold, found).items()}
    expected = nlp.config["components"].get("normalizer", {}).get("languages", ())
    least = scores.get(str(nlp.lang), 1) - _LANGUAGE_GAP
    return list(dict.fromkeys([str(nlp.lang), *(x for x in expected if scores.get(x, 0) >= least)]))


def export(model: Path, dev: str, output: Path, max_loss: float = 0.01) -> None:
    """Export MODEL to OUTPUT in the fastest int8 that costs at most --max-loss of F1 on DEV.

    DEV is one or more .spacy files, with commas between them.
    """
    gold = read_reviews(*dev.split(","))
    texts = random.Random(0).sample([review.text for review in gold], len(gold))

    def run(nlp: Language) -> tuple[list[Review], dict[str, float]]:
        with nlp.memory_zone():  # Dev's words stay out of the saved vocabulary.
            found = evaluation.predict(nlp, gold)
        return found, {k: v for k, v in scoring.headline(gold, found).items() if k.endswith("_f")}

    before: dict[str, float] = {}
    for blockwise in (False, True):
        nlp = spacy.load(model)
        before = before or run(nlp)[1]
        exported = export_pipeline(nlp, texts, blockwise)
        del nlp
        found, after = run(exported)
        changes = ", ".join(f"{key} {before[key]:.4f} to {after[key]:.4f}" for key in before)
        print(f"On dev, from torch to {'block-wise ' * blockwise}int8: {changes}")
        if (loss := max(before[key] - after[key] for key in before)) <= max_loss:
            exported.meta["languages"] = _languages(exported, gold, found)
            shutil.rmtree(output, ignore_errors=True)
            output.parent.mkdir(parents=True, exist_ok=True)
            exported.to_disk(output)
            return
    raise InputError(f"Export costs {loss:.4f} of F1 on dev, more than {max_loss}.")
