"""Train the heads on a frozen encoder's vectors: on corrections, and on their own old answers."""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from thinc.api import Adam

from asqp import annotations
from asqp.adapting.cue_words import find_cues
from asqp.adapting.heads import Heads
from asqp.adapting.rehearsal import part_of, stretches, variations
from asqp.models import pairs
from asqp.models.candidates import Candidates
from asqp.models.tagger import doc_bounds, tag_loss
from asqp.pipeline.cues import keys
from asqp.pipeline.link_targets import link_targets
from asqp.schema import ASPECTS, COMPLETE, CUES, OPINIONS, Review

#: Over the corrected sentences, and over those with cues, but for no more than `_STEPS`.
_PASSES, _CUE_PASSES = 20, 80
_STEPS = 400
#: Adam's rates: of the weights that the heads had, of a new topic's, and of its cues' vectors.
_RATE, _TOPIC_RATE, _CUE_RATE = 1e-4, 0.01, 0.05
_RELABELLING = 10  # How much faster the old topics' own weights learn.
_VARIATIONS = 600
_BATCH = 16  # Sentences.
_REFRESH = 100  # Steps, after which the spans that the linker learns on are found anew.
_WARM_UP = 20  # Steps.


class Lesson(NamedTuple):
    """A batch's vectors, with the tags and the pairs to learn from them."""

    words: np.ndarray
    tags: np.ndarray
    candidates: Candidates
    pairs: pairs.Scores
    #: Which of the cues' vectors each token gets.
    marks: np.ndarray | None = None


def _network(heads: Heads) -> Any:
    return pairs.networks(heads.linker.model)[COMPLETE]


def _corrected(heads: Heads, examples: list[Example]) -> Lesson:
    """The person's answers, on their own spans and on those that the heads now find."""
    docs, linker = [example.predicted for example in examples], heads.linker
    with heads.found(docs):
        labels = linker.labels_of(COMPLETE)
        targets = link_targets(examples, doc_bounds(docs), COMPLETE, labels, linker.max_distance)
    tags = np.concatenate(list(map(heads.extractor.gold_tags, examples))).astype("float32")
    marks = np.concatenate([heads.cues.marks(doc, doc.spans.get(CUES, ())) for doc in docs])
    return Lesson(np.concatenate([doc.tensor for doc in docs]), tags, *targets, marks)


def _rehearsed(heads: Heads, docs: list[Doc], added: int) -> Lesson:
    """The heads' own probabilities, and none for the `added` topics that they are to get."""
    extractor, network, bounds = heads.extractor, _network(heads), doc_bounds(docs)
    with heads.found(docs):
        words, tags = np.concatenate([doc.tensor for doc in docs]), extractor.predict(docs)
    read = np.arange(len(words))
    aspects, opinions = (
        extractor.find(tags, read, bounds, COMPLETE, r)[0] for r in (ASPECTS, OPINIONS)
    )
    batch = heads.linker.candidates(COMPLETE, aspects, opinions, bounds)
    old = pairs.probabilities(network, pairs.score_pairs(network, words, batch, False)[0])
    tags[:, [scheme != COMPLETE for scheme, _ in extractor.taggers]] = 0  # Those stay as they are.
    polarities = old.polarities * old.links[:, None]
    topics = np.pad(old.topics, [(0, 0), (0, added)]) * old.links[:, None]
    return Lesson(words, tags, batch, old._replace(polarities=polarities, topics=topics))


def _study(heads: Heads, lesson: Lesson) -> np.ndarray:
    """Leave the heads their gradients, and return that of the lesson's vectors."""
    tagger, network, words = heads.extractor.model.layers[1], _network(heads), lesson.words
    if lesson.marks is not None and lesson.marks.size:
        words = words + lesson.marks @ heads.cues.vectors
    logits, backprop = tagger.begin_update(words)
    d_words = backprop(tag_loss(tagger.ops, logits, lesson.tags)[1])
    scores, backprop = pairs.score_pairs(network, words, lesson.candidates, True)
    return d_words + backprop(pairs.pair_gradient(network, scores, lesson.pairs))


def _weights(heads: Heads, added: int, rate: float) -> Iterator[tuple[Any, Any, float]]:
    """Views of the heads' weights and gradients, with their rates: the topics' learn faster."""
    network = _network(heads)
    for layer in (heads.extractor.model.layers[1], *network.layers):
        for name in filter(layer.has_grad, layer.param_names):
            weights, gradient = layer.get_param(name), layer.get_grad(name)
            is_output = layer is network.get_ref("output")
            old = len(weights) - is_output * len(heads.topics)
            new = len(weights) - is_output * added
            yield weights[:old], gradient[:old], rate
            yield weights[old:new], gradient[old:new], rate * _RELABELLING
            yield weights[new:], gradient[new:], _TOPIC_RATE


def _train(
    heads: Heads, examples: list[Example], old: list[Lesson], added: int, rate: float
) -> None:
    """`rate` is that of the weights that the heads had before."""
    rng, sgd = random.Random(0), Adam(L2=0.0, grad_clip=0.0, use_averages=False)
    batches = math.ceil(len(examples) / _BATCH)
    steps = min(batches * (_PASSES if rate else _CUE_PASSES), _STEPS)
    for step in range(steps):
        if step % _REFRESH == 0:
            rng.shuffle(examples)
            lessons = [_corrected(heads, batch) for batch in minibatch(examples, _BATCH)]
        lesson: Any = rng.choice(lessons)
        d_cues = lesson.marks.T @ _study(heads, lesson)
        if old:
            _study(heads, rng.choice(old))
        parts = [(heads.cues.vectors, d_cues, _CUE_RATE), *_weights(heads, added, rate)]
        for number, (weights, gradient, peak) in enumerate(parts):
            sgd.learn_rate = peak * min((step + 1) / _WARM_UP, 1 - step / steps)
            sgd((number, ""), weights, gradient)  # In place, and it zeroes the gradient.


def learn(
    heads: Heads, reviews: Sequence[Review], docs: Sequence[Doc], given: Mapping[str, list[str]]
) -> None:
    """Teach `heads` the corrected `reviews`, encoded as `docs`. `given` are the user's own cues.

    A sentence that was left as it was is only rehearsed. A person lets pass much that they would
    not have written, and a model that is taught its own decisions as truths finds less and less.
    """
    rng, topics = random.Random(0), {str(q.topic) for review in reviews for q in review.quads}
    new = sorted(topics - set(heads.topics))
    cues = {
        topic: [*find_cues(topic, reviews, docs), *given.get(topic, ()), *known]
        for topic, known in (dict.fromkeys(new, ()) | heads.cues.words).items()
    }
    starts = tuple(chain(*cues.values()))
    corrected: list[Example] = []
    cued: list[Example] = []
    agreed = []
    for doc, gold, found in zip(docs, reviews, heads.predict(docs), strict=True):
        for span, changed in stretches(doc, gold, found):
            # It keeps the vectors that it has in its review.
            part = annotations.prepare(span.as_doc(), None, COMPLETE)
            has_cue = any(key.startswith(starts) for key in keys(part))
            if changed or has_cue:
                reference = annotations.annotate(part.copy(), part_of(gold, span))
                (cued if has_cue else corrected).append(Example(part, reference))
            else:
                agreed.append(part)
    agreed = agreed if corrected else []
    count = min(5 * len(agreed), _VARIATIONS)
    agreed += heads.encode(variations([doc.text for doc in agreed], count, rng))
    rng.shuffle(agreed)
    old = [_rehearsed(heads, batch, len(new)) for batch in minibatch(agreed, _BATCH)]

    for topic in new:
        heads.linker.add_label(topic)
    for topic, words in cues.items():
        if words:
            heads.add_cues(topic, words, docs[0].tensor.shape[1])
    _train(heads, corrected, old, len(new), _RATE)
    _train(heads, cued, [], len(new), 0.0)  # What holds near a cue is no lesson for other text.
