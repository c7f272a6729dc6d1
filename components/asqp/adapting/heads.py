"""A pipeline cut in two at its encoder, so that a text is encoded once and read many times."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

from asqp import annotations
from asqp.errors import InputError
from asqp.pipeline.cues import Cues
from asqp.pipeline.extractor import Extractor
from asqp.pipeline.linker import Linker
from asqp.pipeline.links import Links
from asqp.schema import COMPLETE, Review


class Heads:
    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp
        self.extractor: Extractor = self._pipe(Extractor)
        self.linker: Linker = self._pipe(Linker)
        if not (self.extractor and self.linker and COMPLETE in self.linker.schemes):
            raise InputError("Only a pipeline that gives topics can be adapted.")
        self.cues: Cues = self._pipe(Cues) or Cues()

    def _pipe(self, kind: type) -> Any:
        return next((pipe for _, pipe in self.nlp.pipeline if isinstance(pipe, kind)), None)

    @property
    def _start(self) -> int:
        """Where the components after the encoder start."""
        pipes = [pipe for _, pipe in self.nlp.pipeline]
        return pipes.index(self.cues if self.cues in pipes else self.extractor)

    def add_cues(self, topic: str, words: list[str], width: int) -> None:
        if not self._pipe(Cues):
            self.cues = self.nlp.add_pipe("asqp_cues", "cues", before=self.extractor.name)  # type: ignore[assignment]
        self.cues.add(topic, words, width)

    @property
    def topics(self) -> dict[str, str]:
        """Each with its category."""
        return {str(topic): kind for topic, kind in self.linker.labels_of(COMPLETE).classes}

    def encode(self, reviews: Iterable[Review]) -> list[Doc]:
        docs = (annotations.prepare(self.nlp.make_doc(r.text), r.box, COMPLETE) for r in reviews)
        return list(self.nlp.pipe(docs, disable=self.nlp.pipe_names[self._start :]))

    @contextmanager
    def found(self, docs: Sequence[Doc]) -> Iterator[None]:
        """Run what comes between encoder and linker. Afterwards, the vectors are as before."""
        vectors = [doc.tensor for doc in docs]
        for name in self.nlp.pipe_names[self._start : self.nlp.pipe_names.index(self.linker.name)]:
            pipe: Any = self.nlp.get_pipe(name)
            list(pipe.pipe(docs) if hasattr(pipe, "pipe") else map(pipe, docs))
        yield
        for doc, tensor in zip(docs, vectors, strict=True):
            doc.tensor = tensor

    def read(self, docs: Iterable[Doc]) -> Iterator[tuple[Review, Links]]:
        """What the heads now make of encoded Docs."""
        for batch in minibatch(docs, 64):
            with self.found(batch):
                links = self.linker.predict(batch)
                self.linker.set_annotations(batch, links)
            yield from zip(map(annotations.to_review, batch), links, strict=True)

    def predict(self, docs: Iterable[Doc]) -> list[Review]:
        return [review for review, _ in self.read(docs)]
