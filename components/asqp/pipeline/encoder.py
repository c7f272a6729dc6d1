"""The component that encodes a review once, for all the heads."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.pipeline import Tok2Vec
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import Model

from asqp import annotations
from asqp.errors import InputError
from asqp.models.onnx_encoder import OnnxShim
from asqp.schema import SCHEMES

DEFAULT_MODEL = {
    "@architectures": "asqp.TransformerEncoder.v1",
    "name": "neuralmind/bert-base-portuguese-cased",
}


class Encoder(Tok2Vec):
    """Set `doc.tensor` from the tokens' norms and the box, with a transformer in torch or ONNX."""

    def __init__(self, vocab: Vocab, model: Model, name: str, scheme: str | None) -> None:
        super().__init__(vocab, model, name)
        self.scheme = scheme

    @property
    def shim(self) -> Any:
        return next(iter(self.model.shims), None)

    @property
    def is_trainable(self) -> bool:
        return not isinstance(self.shim, OnnxShim)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        super().initialize(get_examples, nlp=nlp)
        for listener in self.listeners:
            listener.set_dim("nO", self.model.get_dim("nO"))
        if self.shim and self.is_trainable:  # A box is read only by an encoder that learnt it.
            boxes = any(annotations.get_box(example.reference) for example in get_examples())
            self.cfg["boxes"] = self.shim.splitter.boxes = boxes

    def set_annotations(self, docs: Iterable[Doc], tokvecses: Any) -> None:
        ops: Any = self.model.ops
        for doc, vectors in zip(docs, tokvecses, strict=True):
            doc.tensor = ops.asarray2f(vectors)  # ONNX Runtime's are on the CPU.
            annotations.set_scheme(doc, self.scheme)

    def update(self, examples: Iterable[Example], **settings: Any) -> Any:
        """An exported encoder stays as it is, and the heads learn from its vectors."""
        examples = list(examples)
        for example in examples:
            annotations.set_box(example.predicted, annotations.get_box(example.reference))
        if self.is_trainable:
            return super().update(examples, **settings)
        width = self.model.get_dim("nO")
        docs = [eg.predicted for eg in examples if eg.x.tensor.shape != (len(eg.x), width)]
        self.set_annotations(docs, self.predict(docs))
        return settings.get("losses") or {}

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """An exported encoder works on the next batch while later components have this one."""
        if self.is_trainable or batch_size == 1:
            yield from super().pipe(stream, batch_size=batch_size)
            return

        def attempt(step: Callable, docs: list[Doc], *others: Any) -> list[Any]:
            try:
                return [(docs, step(docs, *others))]
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
                return []

        started = (attempt(self.shim.encode, docs) for docs in minibatch(stream, batch_size))
        for batches, _ in pairwise(chain(started, [[]])):
            for docs, vectors in batches:
                if attempt(self.set_annotations, docs, vectors):
                    yield from docs

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """A transformer in torch is a Hugging Face folder: as bytes, it takes many copies."""
        if not hasattr(self.shim, "save_pretrained"):
            super().to_disk(path, exclude=exclude)
            return
        super().to_disk(path, exclude=[*exclude, "model"])
        self.shim.save_pretrained(Path(path, "transformer"))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Encoder":
        if not hasattr(self.shim, "load_pretrained"):
            super().from_disk(path, exclude=exclude)
            return self
        super().from_disk(path, exclude=[*exclude, "model"])
        self.shim.load_pretrained(Path(path, "transformer"))
        self.shim.splitter.boxes = self.cfg.get("boxes", False)
        self.model.initialize()
        return self


@Language.factory(
    "asqp_encoder", assigns=["doc.tensor"], default_config={"model": DEFAULT_MODEL, "scheme": None}
)
def make_encoder(nlp: Language, name: str, model: Model, scheme: str | None) -> Encoder:
    """scheme: "complete" or "asqp-pt". By default, the first that the heads have learnt."""
    if scheme not in (None, *SCHEMES):
        raise InputError(f"A scheme is {' or '.join(map(repr, SCHEMES))}, not {scheme!r}.")
    return Encoder(nlp.vocab, model, name, scheme)
