"""How the heads get their vectors from the shared encoder."""

from collections.abc import Callable
from typing import Any

from spacy.pipeline.tok2vec import Tok2VecListener, forward
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model


class EncoderListener(Tok2VecListener):
    """A listener that learns its width from the encoder, and never predicts from zeros."""

    def __init__(self, upstream: str) -> None:
        super().__init__(upstream, width=None)  # type: ignore[arg-type]
        self._func = _forward


def _forward(model: EncoderListener, docs: list[Doc], is_train: bool) -> tuple[Any, Callable]:
    if not is_train or model._batch_id is None:  # An exported encoder hands over no batch.
        width = model.get_dim("nO")
        if any(len(doc) and doc.tensor.shape != (len(doc), width) for doc in docs):
            raise ValueError(
                f"doc.tensor was not set by the '{model.upstream_name}' component. Enable it, "
                "and put it after any other component that sets doc.tensor."
            )
        empty = model.ops.alloc2f(0, width)
        return [doc.tensor if len(doc) else empty for doc in docs], lambda _: []
    return forward(model, docs, is_train)


@registry.architectures("asqp.EncoderListener.v1")
def build_listener(upstream: str = "encoder") -> Model:
    return EncoderListener(upstream)
