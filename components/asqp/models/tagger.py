"""The extractor's network, and the spans that its BIO tags stand for."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Linear, Model

TAGS = ("O", "B", "I")
OUTSIDE, BEGIN, INSIDE = range(3)


def small_init(ops: Any, shape: tuple[int, ...]) -> Any:
    """Weights for an output layer. Zeros would send the encoder no gradient at first."""
    return ops.asarray_f(np.random.normal(0, 0.02, shape).astype("float32"))


@registry.architectures("asqp.BioTagger.v1")
def build_tagger(tok2vec: Model) -> Model:
    """Docs to tag logits: a row for each token of the batch, three columns for each role."""
    layers = [tok2vec, Linear(init_W=small_init)]
    return Model("asqp_tagger", _forward, init=_init, layers=layers, dims={"nO": None})


def _init(model: Any, X: Any = None, Y: Any = None) -> None:
    tok2vec, output = model.layers
    tok2vec.initialize(X=X)
    output.set_dim("nI", tok2vec.get_dim("nO"))
    output.set_dim("nO", model.get_dim("nO"))
    output.initialize()
    output.get_param("b")[OUTSIDE :: len(TAGS)] = 3  # Start from the prior: most words are O.


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[Any, Callable]:
    tok2vec, output = model.layers
    vectors, bp_vectors = tok2vec(docs, is_train)
    logits, bp_logits = output(join_docs(model.ops, vectors), is_train)

    def backprop(d_logits: Any) -> Any:
        return bp_vectors(split_by_doc(bp_logits(d_logits), docs))

    return logits, backprop


def join_docs(ops: Any, arrays: list[Any]) -> Any:
    """One array with a row for each token of the batch. That of a lone Doc is not copied."""
    return arrays[0] if len(arrays) == 1 else ops.xp.concatenate(arrays)


def split_by_doc(rows: Any, docs: Iterable[Doc]) -> list[Any]:
    """Cut an array with a row for each token of the batch into one for each Doc."""
    ends = np.cumsum([0, *(len(doc) for doc in docs)]).tolist()
    return [rows[start:end] for start, end in zip(ends, ends[1:], strict=False)]


def encode_tags(length: int, spans: Iterable[tuple[int, int]]) -> np.ndarray:
    """BIO tags for token ranges. Of two that overlap, the shorter one is tagged."""
    tags = np.full(length, OUTSIDE)
    for start, end in sorted(spans, key=lambda span: span[1] - span[0]):
        if not tags[start:end].any():
            tags[start:end] = INSIDE
            tags[start] = BEGIN
    return tags


def decode_spans(probs: np.ndarray, threshold: float) -> list[tuple[int, int, float]]:
    """Non-overlapping (start, end, probability) for tag probabilities of shape (tokens, 3).

    A span's probability is that of B on its first token, I on the others and no I after it.
    """
    inside = [*probs[:, INSIDE].tolist(), 0.0]
    opens = probs[:, BEGIN].copy()
    opens[1:] += probs[1:, INSIDE] * probs[:-1, OUTSIDE]  # An I after an O begins a span too.
    opens[:1] += probs[:1, INSIDE]
    candidates = []
    for start in np.flatnonzero(opens >= threshold).tolist():
        reach = float(opens[start])
        for end in range(start + 1, len(inside)):
            if (score := reach * (1 - inside[end])) >= threshold:
                candidates.append((-score, start, end))
            if (reach := reach * inside[end]) < threshold:
                break
    taken = bytearray(len(inside))
    spans = []
    for negated, start, end in sorted(candidates):
        if not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            spans.append((start, end, min(-negated, 1.0)))
    return sorted(spans)
