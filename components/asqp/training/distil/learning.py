"""Train a student on lessons.

`spacy train` would spend most of its time making Examples, which lessons have no need of.
"""

import random
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Annotated, Any

import spacy
import srsly
import typer
from spacy.cli._util import parse_config_overrides
from spacy.schemas import ConfigSchemaTraining
from spacy.training.initialize import init_nlp
from spacy.util import load_config, registry, resolve_dot_names
from thinc.api import Linear, Optimizer, torch2xp, xp2torch, zero_init

from asqp.errors import InputError
from asqp.models import pairs
from asqp.models.tagger import tag_loss
from asqp.training.distil.lessons import LABELS, Lesson, labels_of

_VECTOR_WEIGHT = 1.0  # Of the squared distance to the teacher's vector, whose variance is 1.
_PER_WORD = 1 / 1000  # Keeps the gradients near the size at which they are clipped.


def _step(nlp: Any, lesson: Lesson, projection: Any, optimizer: Optimizer) -> Any:
    """Learn the teacher's tags and pairs, and its vectors through `projection`."""
    encoder, extractor, linker = (nlp.get_pipe(name) for name in ("encoder", "extractor", "linker"))
    ops = linker.model.ops
    vectors = encoder.shim.run(lesson.inputs, True)
    words = torch2xp(vectors.detach(), ops=ops)

    logits, backprop = extractor.model.layers[1].begin_update(words)
    weights = ops.asarray(extractor.tag_weights().astype("float32"))
    loss, gradient = tag_loss(ops, logits, lesson.floats("tags") * weights)
    d_words = backprop(gradient * _PER_WORD)
    projected, backprop = projection.begin_update(words)
    d_words += backprop((projected - lesson.floats("vectors")) * (2 * _VECTOR_WEIGHT * _PER_WORD))
    for scheme in linker.schemes:
        network, (batch, truth) = pairs.networks(linker.model)[scheme], lesson.pairs(scheme)
        scores, backprop = pairs.score_pairs(network, words, batch, True)
        d_words += backprop([d * _PER_WORD for d in pairs.pair_gradient(network, scores, truth)])
    vectors.backward(xp2torch(d_words, device=vectors.device))

    for learner in (encoder, extractor, linker, projection):
        learner.finish_update(optimizer)
    optimizer.step_schedules()
    return loss / len(words)


def _shuffled(folders: list[Path]) -> Iterator[Path]:
    paths = sorted(path for folder in folders for path in folder.glob("*.safetensors"))
    for _ in count() if paths else ():
        yield from random.sample(paths, len(paths))


def distil(
    config: Path,
    lessons: Path,
    output: Path,
    overrides: Annotated[
        list[str] | None, typer.Argument(help="As for spacy train, after --.")
    ] = None,
    gpu: int = -1,
) -> None:
    """Train CONFIG on the folders of lessons in LESSONS, and save it to OUTPUT.

    Its training corpus gives only the labels, so it must be the teacher's. OUTPUT is also written
    at each evaluation.
    """
    if gpu >= 0:
        spacy.require_gpu(gpu)
    nlp: Any = init_nlp(load_config(config, parse_config_overrides(overrides or [])), use_gpu=gpu)
    filled = nlp.config.interpolate()
    settings = registry.resolve(filled["training"], schema=ConfigSchemaTraining)
    (dev,) = resolve_dot_names(filled, [settings["dev_corpus"]])
    folders = [path.parent for path in lessons.glob(f"*/{LABELS}")]
    if not folders or any(srsly.read_json(x / LABELS) != labels_of(nlp) for x in folders):
        raise InputError(f"{lessons} has no lessons, or some with labels of another corpus.")
    projections: dict[Path, Any] = {}  # Each folder has principal components of its own.
    ops, width = nlp.get_pipe("linker").model.ops, nlp.get_pipe("encoder").model.get_dim("nO")
    total, every, last = 0.0, settings["eval_frequency"], settings["max_steps"]
    output.parent.mkdir(parents=True, exist_ok=True)
    for step, path in zip(range(1, last + 1), _shuffled(folders), strict=False):
        lesson = Lesson(path, ops)
        if path.parent not in projections:
            layer = Linear(lesson.arrays["vectors"].shape[1], width, init_W=zero_init)
            projections[path.parent] = layer.initialize()
        loss = _step(nlp, lesson, projections[path.parent], settings["optimizer"])
        total = 0.99 * total + 0.01 * loss
        if step % every == 0 or step == last:
            scores = nlp.evaluate(dev(nlp))
            shown = (
                f"{k} {scores[k]:.3f}"
                for k, w in settings["score_weights"].items()
                if w and scores.get(k)
            )
            print(f"step {step}: tag loss {float(total):.4f}, {', '.join(shown)}", flush=True)
            nlp.to_disk(output)
