"""The component that encodes a review once, for all the heads."""

from collections.abc import Callable, Iterable, Iterator

from spacy.language import Language
from spacy.pipeline import Tok2Vec
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from thinc.api import Model

DEFAULT_MODEL = {
    "@architectures": "asqp.TransformerEncoder.v1",
    "name": "neuralmind/bert-base-portuguese-cased",
}


class Encoder(Tok2Vec):
    """Set `doc.tensor` from the tokens' norms, with a transformer in torch or in ONNX."""

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        super().initialize(get_examples, nlp=nlp)
        for listener in self.listeners:
            listener.set_dim("nO", self.model.get_dim("nO"))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        yield from super().pipe(stream, batch_size=batch_size)


@Language.factory("asqp_encoder", assigns=["doc.tensor"], default_config={"model": DEFAULT_MODEL})
def make_encoder(nlp: Language, name: str, model: Model) -> Encoder:
    return Encoder(nlp.vocab, model, name)
