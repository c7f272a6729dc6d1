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
from thinc.api import Model

from asqp.models.onnx_encoder import OnnxShim

DEFAULT_MODEL = {
    "@architectures": "asqp.TransformerEncoder.v1",
    "name": "neuralmind/bert-base-portuguese-cased",
}


class Encoder(Tok2Vec):
    """Set `doc.tensor` from the tokens' norms, with a transformer in torch or in ONNX."""

    @property
    def _shim(self) -> Any:
        return next(iter(self.model.shims), None)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        super().initialize(get_examples, nlp=nlp)
        for listener in self.listeners:
            listener.set_dim("nO", self.model.get_dim("nO"))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """An exported encoder works on the next batch while later components have this one."""
        shim = self._shim
        if not isinstance(shim, OnnxShim) or batch_size == 1:
            yield from super().pipe(stream, batch_size=batch_size)
            return
        started = ((docs, shim.encode(docs)) for docs in minibatch(stream, batch_size))
        for batch, _ in pairwise(chain(started, [None])):
            docs, vectors = batch  # type: ignore[misc]
            self.set_annotations(docs, list(vectors))
            yield from docs

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """A transformer in torch is a Hugging Face folder: as bytes, it takes many copies."""
        if not hasattr(self._shim, "save_pretrained"):
            super().to_disk(path, exclude=exclude)
            return
        super().to_disk(path, exclude=[*exclude, "model"])
        self._shim.save_pretrained(Path(path, "transformer"))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Encoder":
        if not hasattr(self._shim, "load_pretrained"):
            super().from_disk(path, exclude=exclude)
            return self
        super().from_disk(path, exclude=[*exclude, "model"])
        self._shim.load_pretrained(Path(path, "transformer"))
        self.model.initialize()
        return self


@Language.factory("asqp_encoder", assigns=["doc.tensor"], default_config={"model": DEFAULT_MODEL})
def make_encoder(nlp: Language, name: str, model: Model) -> Encoder:
    return Encoder(nlp.vocab, model, name)
