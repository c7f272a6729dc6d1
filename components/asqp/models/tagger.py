"""The extractor's network: BIO tag logits for each token."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Linear, Model

from asqp.models.bio import OUTSIDE, TAGS


def small_init(ops: Any, shape: tuple[int, ...]) -> Any:
    """Weights for an output layer. Zeros would send the encoder no gradient at first."""
    return ops.asarray_f(np.random.normal(0, 0.02, shape).astype("float32"))


@registry.architectures("asqp.BioTagger.v1")
def build_tagger(tok2vec: Model) -> Model:
    """Docs to tag logits: a row for each token of the batch, three columns for each tagger."""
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


def tag_loss(ops: Any, logits: Any, truth: Any) -> tuple[Any, Any]:
    """Cross-entropy and its gradient. `truth` is (tokens, kinds, 3), and zeros teach nothing."""
    probs = ops.softmax(logits.reshape(truth.shape))
    gradient = probs * truth.sum(axis=2, keepdims=True) - truth
    return -(truth * ops.xp.log(probs + 1e-9)).sum(), gradient.reshape(logits.shape)


def join_docs(ops: Any, arrays: list[Any]) -> Any:
    """One array with a row for each token of the batch. That of a lone Doc is not copied."""
    arrays = list(filter(len, arrays)) or arrays  # spacy-transformers gives an empty Doc no width.
    return ops.asarray(arrays[0] if len(arrays) == 1 else ops.xp.concatenate(arrays))


def doc_bounds(docs: Iterable[Doc]) -> np.ndarray:
    """Where each Doc starts among the tokens of a batch, and where the last one ends."""
    return np.cumsum([0, *map(len, docs)])


def split_by_doc(rows: Any, docs: Iterable[Doc]) -> list[Any]:
    """Cut an array with a row for each token of the batch into one for each Doc."""
    ends = doc_bounds(docs).tolist()
    return [rows[start:end] for start, end in zip(ends, ends[1:], strict=False)]
