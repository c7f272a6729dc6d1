"""The component that points the heads to the words of a topic that the encoder never learnt."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import srsly
from spacy.attrs import NORM
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from thinc.api import get_array_module

from asqp import annotations
from asqp.language.lexicon import strip_accents
from asqp.models.candidates import Candidates
from asqp.schema import CUES, MAX_WORD, REACH, SHARED_TASK

#: Ends a cue that is a whole word. Any other is the start of a word.
END = "$"
_ROWS = 2 * REACH + 1
_STOPS = frozenset(".!?")
_FILE = "cues.msgpack"


@lru_cache(2**14)
def _key(norm: str) -> str:
    return strip_accents(norm[:MAX_WORD]) + END


def keys(doc: Doc) -> list[str]:
    """What cues are compared with: each token's norm, without accents."""
    return list(map(_key, map(doc.vocab.strings.__getitem__, doc.to_array(NORM).tolist())))


def sentence_numbers(doc: Doc) -> np.ndarray:
    """That of each token, by final punctuation and line breaks."""
    ends = np.array([not _STOPS.isdisjoint(key[-2:]) or "\n" in key for key in keys(doc)], bool)
    return np.cumsum(ends) - ends


class Cues:
    """Set `doc.spans["cues"]`, and add learnt vectors to `doc.tensor` at and around each.

    An exported encoder is frozen, and its vectors keep little of what its own topics don't need.
    """

    def __init__(self) -> None:
        self.words: dict[str, list[str]] = {}
        #: For each topic in turn, a row for each distance from its cue.
        self.vectors = np.zeros((0, 0), "float32")

    def add(self, topic: str, words: Iterable[str], width: int) -> None:
        self.words[topic] = sorted({*self.words.get(topic, ()), *words})
        missing = len(self.words) * _ROWS - len(self.vectors)
        self.vectors = np.pad(self.vectors.reshape(-1, width), [(0, missing), (0, 0)])

    def find(self, doc: Doc) -> list[Span]:
        own = keys(doc)
        return [
            Span(doc, i, i + 1, topic)
            for topic, words in ((topic, tuple(words)) for topic, words in self.words.items())
            for i, key in enumerate(own)
            if key.startswith(words)
        ]

    def marks(self, doc: Doc, cues: Sequence[Span]) -> np.ndarray:
        """A row for each token, with 1 for its distance from each topic's nearest cue."""
        marks = np.zeros((len(doc), len(self.vectors)), "float32")
        tokens, sentence = np.arange(len(doc)), sentence_numbers(doc)
        for number, topic in enumerate(self.words):
            if len(own := np.array([cue.start for cue in cues if cue.label_ == topic], int)):
                nearest = own[np.searchsorted((own[1:] + own[:-1]) / 2, tokens)]
                near = (abs(tokens - nearest) <= REACH) & (sentence == sentence[nearest])
                marks[near, number * _ROWS + REACH + (tokens - nearest)[near]] = 1
        return marks

    def __call__(self, doc: Doc) -> Doc:
        cues = [] if annotations.get_scheme(doc) == SHARED_TASK else self.find(doc)
        doc.spans[CUES] = SpanGroup(doc, name=CUES, spans=cues, attrs={"topics": list(self.words)})
        if cues:
            added = self.marks(doc, cues) @ self.vectors
            doc.tensor = doc.tensor + get_array_module(doc.tensor).asarray(added)
        return doc

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps({"words": self.words, "vectors": self.vectors})

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "Cues":
        message = srsly.msgpack_loads(data)
        self.words, self.vectors = message["words"], message["vectors"]
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        Path(path, _FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Cues":
        return self.from_bytes(Path(path, _FILE).read_bytes())


def confine(docs: Sequence[Doc], batch: Candidates, probs: np.ndarray, topics: list) -> None:
    """Take a topic that has cues away from each pair that is near none of them, in `probs`."""
    cued = {x for doc in docs if CUES in doc.spans for x in doc.spans[CUES].attrs.get("topics", ())}
    for topic in cued.intersection(topics):
        near = [np.zeros(len(doc), bool) for doc in docs]
        for doc, own in zip(docs, near, strict=True):
            for cue in doc.spans.get(CUES, ()):
                own[max(cue.start - REACH, 0) : cue.end + REACH] |= cue.label_ == topic
        before = np.cumsum(np.concatenate([[0], *near]))
        aspects, opinions = (before[x[:, 1]] > before[x[:, 0]] for x in batch.ranges())
        probs[~(aspects | opinions), topics.index(topic)] = 0
        probs /= np.maximum(probs.sum(axis=1, keepdims=True), 1e-30)


@Language.factory("asqp_cues", assigns=["doc.tensor", "doc.spans"])
def make_cues(nlp: Language, name: str) -> Cues:
    return Cues()
