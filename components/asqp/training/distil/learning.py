"""Train a student on lessons.

`spacy train` would spend most of its time making Examples, which lessons have no need of.
"""

import random
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Annotated, Any

import numpy as np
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
from asqp.models.tagger import doc_bounds, tag_loss
from asqp.pipeline.link_targets import link_targets
from asqp.training.distil.lessons import (
    LABELS,
    Lesson,
    by_length,
    labels_of,
    start_folder,
    write_lesson,
)
from asqp.training.encoder.transformer import pack

_VECTOR_WEIGHT = 1.0  # Of the squared distance to the teacher's vector, whose variance is 1.
_PER_WORD = 1 / 1000  # Keeps the gradients near the size at which they are clipped.


def _step(nlp: Any, lesson: Lesson, projection: Any, optimizer: Optimizer) -> Any:
    """Learn the tags and pairs, and any teacher's vectors through `projection`."""
    encoder, extractor, linker = (nlp.get_pipe(name) for name in ("encoder", "extractor", "linker"))
    ops = linker.model.ops
    vectors = encoder.shim.run(lesson.inputs, True)
    words = torch2xp(vectors.detach(), ops=ops)

    logits, backprop = extractor.model.layers[1].begin_update(words)
    weights = ops.asarray(extractor.tag_weights().astype("float32"))
    loss, gradient = tag_loss(ops, logits, lesson.floats("tags") * weights)
    d_words = backprop(gradient * _PER_WORD)
    if "vectors" in lesson.arrays:
        truth = lesson.floats("vectors")
        if not projection.has_param("W"):
            projection.initialize(X=words, Y=truth)
        projected, backprop = projection.begin_update(words)
        d_words += backprop((projected - truth) * (2 * _VECTOR_WEIGHT * _PER_WORD))
    for scheme in linker.schemes:
        network, (batch, truth) = pairs.networks(linker.model)[scheme], lesson.pairs(scheme)
        scores, backprop = pairs.score_pairs(network, words, batch, True)
        d_words += backprop([d * _PER_WORD for d in pairs.pair_gradient(network, scores, truth)])
    vectors.backward(xp2torch(d_words, device=vectors.device))

    for learner in (encoder, extractor, linker, projection):
        learner.finish_update(optimizer)
    optimizer.step_schedules()
    return loss / len(words)


def _write_gold(nlp: Any, examples: list[Any], folder: Path, copies: int, words: int) -> None:
    """The training corpus as lessons, `copies` times over in different batches."""
    encoder, extractor, linker = (nlp.get_pipe(name) for name in ("encoder", "extractor", "linker"))
    for example in examples:
        nlp.get_pipe("normalizer")(example.predicted)
    start_folder(folder, nlp)
    shuffled = (random.sample(examples, len(examples)) for _ in range(copies))
    batches = (batch for copy in shuffled for batch in by_length(copy, words, lambda x: x))
    for number, batch in enumerate(batches):
        docs = [example.predicted for example in batch]
        links = {
            s: link_targets(batch, doc_bounds(docs), s, linker.labels_of(s), linker.max_distance)
            for s in linker.schemes
        }
        inputs, tags = pack(list(map(encoder.shim.splitter, docs))), map(extractor.gold_tags, batch)
        write_lesson(folder / str(number), inputs, links, tags=np.concatenate(list(tags)))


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
    gold: int = 2,
    words: int = 1500,
    gpu: int = -1,
) -> None:
    """Train CONFIG on the folders of lessons in LESSONS, and save it to OUTPUT.

    Its training corpus must be the teachers'. It is added to their lessons --gold times, in
    batches of --words words. OUTPUT is also written at each evaluation.
    """
    if gpu >= 0:
        spacy.require_gpu(gpu)
    nlp: Any = init_nlp(load_config(config, parse_config_overrides(overrides or [])), use_gpu=gpu)
    filled = nlp.config.interpolate()
    settings = registry.resolve(filled["training"], schema=ConfigSchemaTraining)
    train, dev = resolve_dot_names(filled, [settings["train_corpus"], settings["dev_corpus"]])
    folders = [path.parent for path in lessons.glob(f"*/{LABELS}")]
    if not folders or any(srsly.read_json(x / LABELS) != labels_of(nlp) for x in folders):
        raise InputError(f"{lessons} has no lessons, or some with labels of another corpus.")
    folders.append(output.with_name(f"{output.name}-gold"))
    _write_gold(nlp, list(train(nlp)), folders[-1], gold, words)
    # Each folder has principal components of its own.
    projections = {folder: Linear(init_W=zero_init) for folder in folders}
    total, every, last = 0.0, settings["eval_frequency"], settings["max_steps"]
    for step, path in zip(range(1, last + 1), _shuffled(folders), strict=False):
        lesson = Lesson(path, nlp.get_pipe("linker").model.ops)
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
