"""The component that finds aspects, opinions and noun chunks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from spacy.attrs import IS_SPACE, NORM
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from asqp import annotations
from asqp.errors import InputError
from asqp.models.bio import TAGS, Found, encode_tags, find_spans
from asqp.models.tagger import doc_bounds, tag_loss
from asqp.pipeline.head import LISTENER, Head
from asqp.schema import ASPECTS, CHUNKS, HIDDEN, NO_CATEGORY, OPINIONS, SCHEMES, SHARED_TASK

_CHUNK_WEIGHT = 0.2  # Of a tag's loss, beside an aspect's or an opinion's.


def _is_read(doc: Doc) -> np.ndarray:
    """False for white space, and for the tokens that a cleaner hid from the encoder."""
    is_space, norms = doc.to_array([IS_SPACE, NORM]).reshape(-1, 2).T
    return (is_space == 0) & (norms != doc.vocab.strings[HIDDEN])


def _noun_chunks(parsed: Callable | None, doclike: Doc | Span) -> Iterator[tuple[int, int, int]]:
    """A vocabulary's `get_noun_chunks`: a parse's if there is one, and else the extractor's."""
    doc, whole = doclike.doc, doclike[:]
    chunks = annotations.get_chunks(doc)
    if parsed and (chunks is None or doc.has_annotation("DEP")):
        return iter(parsed(doclike))
    label = doc.vocab.strings.add("NP")
    return ((a, b, label) for a, b in chunks or () if whole.start <= a and b <= whole.end)


class Extractor(Head):
    """A BIO tagger for each scheme and role. It leaves alone a group that the caller has set."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        roles: Sequence[str],
        threshold: float,
        balanced: bool,
        scorer: Callable | None,
    ) -> None:
        self.vocab, self.model, self.name, self.scorer = vocab, model, name, scorer
        self.roles, self.threshold, self.balanced = list(roles), threshold, balanced
        self.cfg: dict[str, Any] = {"schemes": [SHARED_TASK], "chunks": False}
        vocab.get_noun_chunks = partial(_noun_chunks, vocab.get_noun_chunks)  # type: ignore[assignment]
        annotations.install_extensions()

    @property
    def schemes(self) -> list[str]:
        return self.cfg["schemes"]

    @property
    def taggers(self) -> list[tuple[str | None, str]]:
        """The scheme and the role of each three columns. Chunks belong to no scheme."""
        own = [(scheme, role) for scheme in self.schemes for role in self.roles]
        return [*own, *[(None, CHUNKS)] * self.cfg["chunks"]]

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.roles)

    def add_label(self, label: str) -> int:
        """Its labels are its roles, which the config fixes: topics belong to the linker."""
        if label not in self.roles:
            raise InputError(
                f"Add {label!r} to the extractor's `roles`, or to the linker's labels."
            )
        return 0

    def probabilities(self, logits: Any) -> np.ndarray:
        ops = self.model.ops
        return np.asarray(ops.to_numpy(ops.softmax(logits.reshape(len(logits), -1, len(TAGS)))))

    def predict(self, docs: Iterable[Doc]) -> np.ndarray:
        """Tag probabilities for the tokens of all the Docs, shaped (tokens, taggers, 3)."""
        docs = list(docs)
        if not any(len(doc) for doc in docs):
            return np.zeros((0, len(self.taggers), len(TAGS)), "float32")
        return self.probabilities(self.model.predict(docs))

    def find(
        self, probs: np.ndarray, read: np.ndarray, bounds: np.ndarray, scheme: str | None, role: str
    ) -> Found:
        """One tagger's spans. The shared task scores exact ends, so its spans are weighed so."""
        column = probs[:, self.taggers.index((scheme, role))]
        threshold = 0.5 if role == CHUNKS else self.threshold
        return find_spans(column, read, bounds, threshold, exact=scheme == SHARED_TASK)

    def set_annotations(self, docs: Iterable[Doc], scores: np.ndarray) -> None:
        docs = list(docs)
        bounds, schemes = doc_bounds(docs), list(map(self.scheme_of, docs))
        read = np.flatnonzero(np.concatenate([np.zeros(0, bool), *map(_is_read, docs)]))
        for scheme, role in self.taggers:
            if scheme and scheme not in schemes:
                continue
            ranges, confidences = self.find(scores, read, bounds, scheme, role)
            cuts = ranges[:, 0].searchsorted(bounds).tolist()
            found = (ranges - np.repeat(bounds[:-1], np.diff(cuts))[:, None]).tolist()
            rounded = confidences.round(4).tolist()
            label = {ASPECTS: NO_CATEGORY, OPINIONS: "opinion"}.get(role, role)
            for doc, own, first, last in zip(docs, schemes, cuts, cuts[1:], strict=False):
                if role == CHUNKS:
                    annotations.set_chunks(doc, found[first:last])
                elif own == scheme and not annotations.is_given(doc, role):
                    spans = [Span(doc, start, end, label) for start, end in found[first:last]]
                    annotations.set_spans(doc, role, spans, rounded[first:last])

    def gold_tags(self, example: Example) -> np.ndarray:
        """One-hot tags for the predicted Doc's tokens, and zeros where the reference is silent."""
        doc, reference = example.predicted, example.reference
        own, truth = self.scheme_of(reference), np.zeros((len(doc), len(self.taggers), len(TAGS)))
        for number, (scheme, role) in enumerate(self.taggers):
            if scheme == own or (role == CHUNKS and role in reference.spans):
                tags = encode_tags(len(doc), annotations.token_ranges(doc, reference, role))
                truth[np.arange(len(doc)), number, tags] = _is_read(doc)
        return truth

    def tag_weights(self) -> np.ndarray:
        """The weight of each tagger's O, B and I in the loss."""
        shares = [[_CHUNK_WEIGHT if role == CHUNKS else 1] for _, role in self.taggers]
        return np.array(shares) * self.cfg.get("tag_weights", 1.0)

    def get_loss(self, examples: Iterable[Example], scores: Any) -> tuple[float, Any]:
        """The loss and its gradient, for the model's logits."""
        examples, ops = list(examples), self.model.ops
        truth: Any = np.concatenate(list(map(self.gold_tags, examples)))
        truth *= self.tag_weights() / len(examples)
        loss, gradient = tag_loss(ops, scores, ops.asarray(truth.astype("float32")))
        return float(loss), gradient

    def backpropagate(self, examples: list[Example]) -> float:
        """It leaves the spans found on the batch for the linker to learn from."""
        docs = [example.predicted for example in examples]
        logits, backprop = self.model.begin_update(docs)
        loss, gradient = self.get_loss(examples, logits)
        backprop(gradient)
        self.set_annotations(docs, self.probabilities(logits))
        return loss

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        references = [example.reference for example in get_examples()]
        seen = {annotations.get_scheme(doc) or SHARED_TASK for doc in references}
        self.cfg["schemes"] = [scheme for scheme in SCHEMES if scheme in seen]
        self.cfg["chunks"] = any(CHUNKS in doc.spans for doc in references)
        if self.balanced:
            counts = 1 + sum(self.gold_tags(example).sum(axis=0) for example in get_examples())
            self.cfg["tag_weights"] = (np.mean(counts, axis=1, keepdims=True) / counts).tolist()
        self.model.set_dim("nO", len(self.taggers) * len(TAGS))
        self.model.initialize(X=[example.predicted for example in islice(get_examples(), 10)])


@Language.factory(
    "asqp_extractor",
    assigns=["doc.spans"],
    default_config={
        "model": {"@architectures": "asqp.BioTagger.v1", "tok2vec": LISTENER},
        "roles": [ASPECTS, OPINIONS],
        "threshold": 0.15,
        "balanced": False,
        "scorer": {"@scorers": "asqp.aspect_scorer.v1"},
    },
    default_score_weights={"ate_f": 0.5, "ate_p": None, "ate_r": None},
)
def make_extractor(
    nlp: Language,
    name: str,
    model: Model,
    roles: list[str],
    threshold: float,
    balanced: bool,
    scorer: Callable | None,
) -> Extractor:
    """threshold: The lowest probability of a span that is kept.
    balanced: Weigh each tag's loss by the inverse of its frequency in the training data.
    """
    return Extractor(
        nlp.vocab, model, name, roles=roles, threshold=threshold, balanced=balanced, scorer=scorer
    )
