"""What the extractor and the linker have in common: each learns on top of the shared encoder."""

from collections.abc import Iterable

from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Optimizer, set_dropout_rate

from asqp import annotations
from asqp.errors import InputError

LISTENER = {"@architectures": "asqp.EncoderListener.v1", "upstream": "encoder"}


class Head(TrainablePipe):
    @property
    def schemes(self) -> list[str]:
        """Those that it has learnt. The first is the default."""
        raise NotImplementedError

    def scheme_of(self, doc: Doc) -> str:
        schemes = self.schemes
        scheme = annotations.get_scheme(doc) or schemes[0]
        if scheme not in schemes:
            known = " and ".join(map(repr, schemes))
            raise InputError(f"The pipeline has not learnt the scheme {scheme!r}, only {known}.")
        return scheme

    def backpropagate(self, examples: list[Example]) -> float:
        """Run a batch that has tokens forwards and backwards, and return its loss."""
        raise NotImplementedError

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples, losses = list(examples), {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if any(len(example.predicted) for example in examples):
            for example in examples:
                scheme = self.scheme_of(example.reference)
                annotations.set_scheme(example.predicted, scheme, fixed=True)
            set_dropout_rate(self.model, drop)
            losses[self.name] += self.backpropagate(examples)
            if sgd:
                self.finish_update(sgd)
        return losses
