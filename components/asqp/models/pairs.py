"""The linker's network: a category for each aspect, a link and a polarity for each pair."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Linear, Model

from asqp.models.tagger import join_docs, small_init, split_by_doc

_GAPS = np.array([0, 1, 2, 3, 4, 5, 7, 10, 15, 22])  # Bucket 0 is for spans that overlap.
_BUCKETS = 2 * (len(_GAPS) + 1)
_PAIRS_AT_ONCE = 2048

TokenRange = tuple[int, int]


@dataclass
class Candidates:
    """The spans of a batch, as token ranges in its Docs laid end to end, and their pairs."""

    docs: list[Doc]
    aspects: np.ndarray
    opinions: np.ndarray
    #: Rows of (aspect number, opinion number), grouped by aspect.
    pairs: np.ndarray

    @classmethod
    def build(
        cls,
        docs: list[Doc],
        aspects: list[list[TokenRange]],
        opinions: list[list[TokenRange]],
        max_distance: int,
    ) -> "Candidates":
        """Pair spans that start within `max_distance` tokens. Opinions must be in text order."""
        firsts = np.cumsum([0, *(len(doc) for doc in docs)])

        def flatten(ranges: list[list[TokenRange]]) -> tuple[np.ndarray, np.ndarray]:
            owner = np.repeat(np.arange(len(docs)), [len(spans) for spans in ranges])
            flat = np.array([span for spans in ranges for span in spans], int).reshape(-1, 2)
            return flat + firsts[owner, None], owner

        (a, owner), (o, _) = flatten(aspects), flatten(opinions)
        low = np.searchsorted(o[:, 0], np.maximum(a[:, 0] - max_distance, firsts[owner]))
        high = np.searchsorted(o[:, 0], np.minimum(a[:, 0] + max_distance + 1, firsts[owner + 1]))
        counts = high - low
        left = np.repeat(np.arange(len(a)), counts)
        right = np.arange(len(left)) - np.repeat(np.cumsum(counts) - counts - low, counts)
        return cls(docs, a, o, np.stack([left, right], axis=1))


@registry.architectures("asqp.PairScorer.v1")
def build_pair_scorer(tok2vec: Model, width: int = 128, between_width: int = 32) -> Model:
    """Candidates to (category logits, pair logits). A pair's are its link, then its polarities.

    A pair is seen through its spans' end words, their product, their signed distance, and
    `between_width` learnt counts of the kinds of word that lie between them.
    """
    layers = {
        "aspect": Linear(2 * width),
        "opinion": Linear(2 * width),
        "word": Linear(between_width),
        "context": Linear(width, between_width + _BUCKETS),
        "category": Linear(init_W=small_init),
        "output": Linear(nI=width, init_W=small_init),
    }
    return Model(
        "asqp_pair_scorer",
        _forward,
        init=_init,
        layers=[tok2vec, *layers.values()],
        refs=dict(layers),
        dims={"categories": None, "polarities": None},
    )


def _init(model: Any, X: Any = None, Y: Any = None) -> None:
    tok2vec = model.layers[0]
    tok2vec.initialize(X=X)
    for name, vectors in [("aspect", 2), ("opinion", 2), ("category", 2), ("word", 1)]:
        model.get_ref(name).set_dim("nI", vectors * tok2vec.get_dim("nO"))
    model.get_ref("category").set_dim("nO", model.get_dim("categories"))
    model.get_ref("output").set_dim("nO", 1 + model.get_dim("polarities"))
    for layer in model.layers[1:]:
        layer.initialize()
    model.get_ref("output").get_param("b")[0] = -2  # Start from the prior: most pairs are no link.


def _forward(model: Any, batch: Candidates, is_train: bool) -> tuple[Any, Callable]:
    ops, xp = model.ops, model.ops.xp
    vectors, bp_vectors = model.layers[0](batch.docs, is_train)
    words = join_docs(ops, vectors)
    n_words, depth = words.shape
    width = model.get_ref("output").get_dim("nI")

    def apply(name: str, X: Any) -> tuple[Any, Callable]:
        layer = model.get_ref(name)
        if not len(X):  # BLAS takes no empty matrix.
            return ops.alloc2f(0, layer.get_dim("nO")), lambda _: xp.zeros_like(X)
        if not is_train:  # A callback would keep X alive.
            return layer.predict(X), lambda dY: dY
        Y, backprop = layer(X, is_train)
        return Y, lambda dY: backprop(xp.ascontiguousarray(dY))

    def scatter(rows: int, ids: Any, values: Any) -> Any:
        total = ops.alloc2f(rows, values.shape[1])
        if len(ids):
            ops.scatter_add(total, ids, xp.ascontiguousarray(values))
        return total

    a, o = batch.aspects[batch.pairs[:, 0]], batch.opinions[batch.pairs[:, 1]]
    first, last = np.minimum(a[:, 1], o[:, 1]), np.maximum(a[:, 0], o[:, 0])
    buckets = 2 * np.searchsorted(_GAPS, last - first, side="right") + (a[:, 0] < o[:, 0])
    left, right, a_ends, o_ends, first, last, buckets = (
        ops.asarray1i(np.ascontiguousarray(ids).ravel())
        for ids in (
            *batch.pairs.T,
            batch.aspects - [0, 1],
            batch.opinions - [0, 1],
            np.minimum(first, last),
            last,
            buckets,
        )
    )

    categories, bp_categories = apply("category", words[a_ends].reshape(-1, 2 * depth))
    aspects, bp_aspects = apply("aspect", words[a_ends].reshape(-1, 2 * depth))
    opinions, bp_opinions = apply("opinion", words[o_ends].reshape(-1, 2 * depth))

    kinds, bp_kinds = apply("word", words)
    # Double precision keeps a Doc's sums from depending on the Docs before it.
    running = xp.zeros((n_words + 1, kinds.shape[1]), "float64")
    xp.cumsum(xp.maximum(kinds, 0), axis=0, dtype="float64", out=running[1:])
    blocks = []
    # Prediction takes the pairs in blocks, which bounds the memory of a text full of them.
    size = max(len(left), 1) if is_train else _PAIRS_AT_ONCE
    for part in (slice(i, i + size) for i in range(0, max(len(left), 1), size)):
        counts = (running[last[part]] - running[first[part]]).astype("float32")
        distance = xp.eye(_BUCKETS, dtype="float32")[buckets[part]]
        context, bp_context = apply("context", xp.hstack([xp.log1p(counts), distance]))
        A, O = aspects[left[part]], opinions[right[part]]  # noqa: E741
        hidden = context + A[:, :width] + O[:, :width] + A[:, width:] * O[:, width:]
        logits, bp_logits = apply("output", xp.maximum(hidden, 0))
        blocks.append(logits)

    def backprop(gradients: tuple[Any, Any]) -> Any:
        d_categories, d_logits = gradients
        d_hidden = bp_logits(d_logits) * (hidden > 0)
        d_A = scatter(len(aspects), left, xp.hstack([d_hidden, d_hidden * O[:, width:]]))
        d_O = scatter(len(opinions), right, xp.hstack([d_hidden, d_hidden * A[:, width:]]))
        d_counts = bp_context(d_hidden)[:, : counts.shape[1]] / (1 + counts)
        steps = scatter(n_words + 1, first, d_counts) - scatter(n_words + 1, last, d_counts)
        d_words = bp_kinds(xp.cumsum(steps, axis=0)[:-1] * (kinds > 0))
        d_aspect_words = bp_aspects(d_A) + bp_categories(d_categories)
        d_words += scatter(n_words, a_ends, d_aspect_words.reshape(-1, depth))
        d_words += scatter(n_words, o_ends, bp_opinions(d_O).reshape(-1, depth))
        return bp_vectors(split_by_doc(d_words, batch.docs))

    return (categories, xp.concatenate(blocks)), backprop
