"""The linker's networks, one for each scheme: whether a pair is linked, and its labels."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Linear, Model

from asqp.models.candidates import Candidates
from asqp.models.tagger import join_docs, small_init, split_by_doc
from asqp.schema import COMPLETE, SHARED_TASK

_GAPS = np.array([0, 1, 2, 3, 4, 5, 7, 10, 15, 22])  # Bucket 0 is for spans that overlap.
_BUCKETS = 2 * (len(_GAPS) + 1)  # Two more are for an absent aspect and an absent opinion.
_PAIRS_AT_ONCE = 2048

#: A row for each aspect, and a row for each pair: its link, its polarities and its topics.
Logits = tuple[Any, Any]


class Scores(NamedTuple):
    """Probabilities, predicted or to be learnt. A row of zeros teaches nothing."""

    #: Of each aspect in the shared task's scheme. In the complete one it has no columns.
    categories: Any
    links: Any
    polarities: Any
    #: Of each pair in the complete scheme. In the shared task's it has no columns.
    topics: Any


def _network(width: int, between_width: int, complete: bool, *before: Model) -> Model:
    """A pair is seen through its spans' end words, their product, their signed distance, and
    `between_width` learnt counts of the kinds of word that lie between them.
    """
    layers = {
        "aspect": Linear(2 * width),
        "opinion": Linear(2 * width),
        "word": Linear(between_width),
        "context": Linear(width, between_width + _BUCKETS + 2 * complete),
        **({} if complete else {"category": Linear(init_W=small_init)}),
        "output": Linear(nI=width, init_W=small_init),
    }
    return Model(
        "asqp_pair_scorer",
        _forward,
        layers=[*before, *layers.values()],
        refs=dict(layers),
        dims={"categories": None, "polarities": None},
    )


@registry.architectures("asqp.PairScorer.v1")
def build_pair_scorer(tok2vec: Model, width: int = 128, between_width: int = 32) -> Model:
    """The network of the shared task's scheme alone."""
    return _network(width, between_width, False, tok2vec)


@registry.architectures("asqp.PairScorer.v2")
def build_pair_scorers(tok2vec: Model, width: int = 128, between_width: int = 32) -> Model:
    """A network for each scheme, since the two cut and pair opinions differently."""
    refs: Any = {s: _network(width, between_width, s == COMPLETE) for s in (COMPLETE, SHARED_TASK)}
    return Model("asqp_pair_scorers", _forward, layers=[tok2vec, *refs.values()], refs=refs)


def networks(model: Model) -> dict[str, Model]:
    """The networks of either architecture, by scheme."""
    if model.has_ref(COMPLETE):
        return {scheme: model.get_ref(scheme) for scheme in model.ref_names}
    return {SHARED_TASK: model}


def init_network(network: Any, depth: int, polarities: int, classes: int) -> None:
    """`classes` are an aspect's categories or, in the complete scheme, a pair's topics."""
    by_aspect = "category" in network.ref_names
    sizes = {"aspect": 2 * depth, "opinion": 2 * depth, "category": 2 * depth, "word": depth}
    network.set_dim("polarities", polarities, force=True)
    outputs = {"category": classes, "output": 1 + polarities + (0 if by_aspect else classes)}
    for name in network.ref_names:
        layer = network.get_ref(name)
        for dim, values in [("nI", sizes), ("nO", outputs)]:
            if name in values:
                layer.set_dim(dim, values[name])
        layer.initialize()
    network.get_ref("output").get_param("b")[0] = -2  # The prior: most pairs are no link.


def add_class(network: Any) -> None:
    """Give a trained network one more category or topic, which starts out unlikely."""
    old = network.get_ref("category" if "category" in network.ref_names else "output")
    W, b = old.get_param("W"), old.get_param("b")
    new = Linear(len(W) + 1, W.shape[1])  # A new layer, of which no optimizer has any state.
    new.set_param("W", network.ops.xp.concatenate([W, 0 * W[:1]]))
    new.set_param("b", network.ops.xp.concatenate([b, 0 * b[:1] - 3]))
    network.replace_node(old, new)


def probabilities(network: Model, logits: Logits) -> Scores:
    ops, (categories, pairs) = network.ops, logits
    end = 1 + network.get_dim("polarities")
    classes = [
        ops.softmax(x) if x.size else x for x in (categories, pairs[:, 1:end], pairs[:, end:])
    ]
    return Scores(classes[0], ops.sigmoid(pairs[:, 0]), *classes[1:])


def pair_gradient(network: Model, logits: Logits, truth: Scores) -> Logits:
    """Of the cross-entropy with `truth`."""
    found = probabilities(network, logits)
    categories, polarities, topics = (
        found[i] * truth[i].sum(axis=1, keepdims=True) - truth[i] for i in (0, 2, 3)
    )
    links = (found.links - truth.links)[:, None]
    return categories, network.ops.xp.hstack([links, polarities, topics])


def _forward(
    model: Any, inputs: tuple[list[Doc], dict[str, Candidates]], is_train: bool
) -> tuple[dict[str, Logits], Callable]:
    """From Docs, and candidates among their tokens for each scheme, to each scheme's logits."""
    docs, batches = inputs
    vectors, bp_vectors = model.layers[0](docs, is_train)
    words, nets = join_docs(model.ops, vectors), networks(model)
    results = {s: score_pairs(nets[s], words, batch, is_train) for s, batch in batches.items()}

    def backprop(gradients: dict[str, Logits]) -> Any:
        d_words = sum(results[scheme][1](gradient) for scheme, gradient in gradients.items())
        return bp_vectors(split_by_doc(d_words, docs))

    return {scheme: logits for scheme, (logits, _) in results.items()}, backprop


def _geometry(batch: Candidates) -> list[np.ndarray]:
    """For each pair, the first and last bound of the words between, and its distance's bucket."""
    a, o = batch.ranges()
    first, last = np.minimum(a[:, 1], o[:, 1]), np.maximum(a[:, 0], o[:, 0])
    buckets = 2 * _GAPS.searchsorted(last - first, side="right") + (a[:, 0] < o[:, 0])
    lone = first == 0
    buckets[lone], last[lone] = _BUCKETS + (a[lone, 1] > 0), 0
    return [np.minimum(first, last), last, buckets]


def score_pairs(
    network: Any, words: Any, batch: Candidates, is_train: bool
) -> tuple[Logits, Callable]:
    """The logits for token vectors `words`, and the way from their gradient to that of `words`."""
    ops, xp = network.ops, network.ops.xp
    n_words, depth = words.shape
    width = network.get_ref("output").get_dim("nI")

    def apply(name: str, X: Any) -> tuple[Any, Callable]:
        layer = network.get_ref(name) if name in network.ref_names else None
        if not (layer and len(X)):  # BLAS takes no empty matrix.
            return ops.alloc2f(len(X), layer.get_dim("nO") if layer else 0), lambda _: 0 * X
        if not is_train:  # A callback would keep X alive.
            return layer.predict(X), lambda dY: dY
        Y, backprop = layer(X, is_train)
        return Y, lambda dY: backprop(xp.ascontiguousarray(dY))

    def scatter(rows: int, ids: Any, values: Any) -> Any:
        total = ops.alloc2f(rows, values.shape[1])
        if len(ids):
            ops.scatter_add(total, ids, xp.ascontiguousarray(values))
        return total

    def ends(ids: Any) -> Any:
        """Each span's first and last word. An absent span is zeros, so a bias stands for it."""
        return xp.concatenate([words[ids].reshape(-1, 2 * depth), ops.alloc2f(1, 2 * depth)])

    indexes = *batch.pairs.T, batch.aspects - [0, 1], batch.opinions - [0, 1], *_geometry(batch)
    left, right, a_ends, o_ends, first, last, buckets = (
        ops.asarray1i(np.ascontiguousarray(ids).ravel()) for ids in indexes
    )
    aspect_words = ends(a_ends)
    categories, bp_categories = apply("category", aspect_words[:-1])
    aspects, bp_aspects = apply("aspect", aspect_words)
    opinions, bp_opinions = apply("opinion", ends(o_ends))

    kinds, bp_kinds = apply("word", words)
    # Double precision keeps a Doc's sums from depending on the Docs before it.
    running = xp.zeros((n_words + 1, kinds.shape[1]), "float64")
    xp.cumsum(xp.maximum(kinds, 0), axis=0, dtype="float64", out=running[1:])
    distances = xp.eye(network.get_ref("context").get_dim("nI") - kinds.shape[1], dtype="float32")
    blocks = []
    # Prediction takes the pairs in blocks, which bounds the memory of a text full of them.
    size = max(len(left), 1) if is_train else _PAIRS_AT_ONCE
    for part in (slice(i, i + size) for i in range(0, max(len(left), 1), size)):
        counts = (running[last[part]] - running[first[part]]).astype("float32")
        features = xp.hstack([xp.log1p(counts), distances[buckets[part]]])
        context, bp_context = apply("context", features)
        A, O = aspects[left[part]], opinions[right[part]]  # noqa: E741
        hidden = context + A[:, :width] + O[:, :width] + A[:, width:] * O[:, width:]
        logits, bp_logits = apply("output", xp.maximum(hidden, 0))
        blocks.append(logits)

    def backprop(gradients: Logits) -> Any:
        d_categories, d_logits = gradients
        d_hidden = bp_logits(d_logits) * (hidden > 0)
        d_A = scatter(len(aspects), left, xp.hstack([d_hidden, d_hidden * O[:, width:]]))
        d_O = scatter(len(opinions), right, xp.hstack([d_hidden, d_hidden * A[:, width:]]))
        d_counts = bp_context(d_hidden)[:, : counts.shape[1]] / (1 + counts)
        steps = scatter(n_words + 1, first, d_counts) - scatter(n_words + 1, last, d_counts)
        d_words = bp_kinds(xp.cumsum(steps, axis=0)[:-1] * (kinds > 0))
        d_aspect_words = bp_aspects(d_A)[:-1] + bp_categories(d_categories)
        d_words += scatter(n_words, a_ends, d_aspect_words.reshape(-1, depth))
        d_words += scatter(n_words, o_ends, bp_opinions(d_O)[:-1].reshape(-1, depth))
        return d_words

    return (categories, xp.concatenate(blocks)), backprop
