"""The component that finds aspects and opinions."""

from collections.abc import Callable, Iterable, Sequence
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
from asqp.models.tagger import TAGS, decode_spans, encode_tags, split_by_doc
from asqp.pipeline.head import LISTENER, Head
from asqp.schema import ASPECTS, HIDDEN, NO_CATEGORY, OPINIONS


def _is_read(doc: Doc) -> np.ndarray:
    """False for white space, and for the tokens that a cleaner hid from the encoder."""
    is_space, norms = doc.to_array([IS_SPACE, NORM]).T
    return (is_space == 0) & (norms != doc.vocab.strings[HIDDEN])


class Extractor(Head):
    """A BIO tagger for each role. It leaves alone a span group that the caller has set."""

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
        self.cfg: dict[str, Any] = {"tag_weights": [[1.0] * len(TAGS) for _ in roles]}
        annotations.install_extensions()

    def _probabilities(self, logits: Any) -> np.ndarray:
        ops = self.model.ops
        return np.asarray(ops.to_numpy(ops.softmax(logits.reshape(-1, len(self.roles), len(TAGS)))))

    def predict(self, docs: Iterable[Doc]) -> list[np.ndarray]:
        """Tag probabilities for each Doc, shaped (tokens, roles, 3)."""
        docs = list(docs)
        if not any(len(doc) for doc in docs):
            return [np.zeros((0, len(self.roles), len(TAGS)), "float32") for _ in docs]
        return split_by_doc(self._probabilities(self.model.predict(docs)), docs)

    def set_annotations(self, docs: Iterable[Doc], scores: list[np.ndarray]) -> None:
        for doc, probs in zip(docs, scores, strict=True):
            words = np.flatnonzero(_is_read(doc))
            for number, role in enumerate(self.roles):
                if annotations.is_given(doc, role):
                    continue
                found = decode_spans(probs[words, number], self.threshold)
                label = NO_CATEGORY if role == ASPECTS else "opinion"
                spans = [
                    (Span(doc, words[start], words[end - 1] + 1, label), round(score, 4))
                    for start, end, score in found
                ]
                annotations.set_spans(doc, role, spans)

    def gold_tags(self, example: Example) -> np.ndarray:
        """What to learn for the predicted Doc's tokens, as probabilities."""
        soft = annotations.get_soft_tags(example.reference)
        if soft is not None:
            return np.asarray(soft, "float32")
        doc = example.predicted
        spans = (annotations.token_ranges(doc, example.reference, role) for role in self.roles)
        tags = [encode_tags(len(doc), ranges) for ranges in spans]
        return np.eye(len(TAGS), dtype="float32")[np.stack(tags, axis=1)]

    def get_loss(self, examples: Iterable[Example], scores: np.ndarray) -> tuple[float, Any]:
        examples = list(examples)
        truth = np.concatenate([self.gold_tags(example) for example in examples])
        words = np.concatenate([_is_read(example.predicted) for example in examples])
        truth *= np.array(self.cfg["tag_weights"], "float32") * words[:, None, None] / len(examples)
        gradient = scores * truth.sum(axis=2, keepdims=True) - truth
        loss = -(truth * np.log(scores + 1e-9)).sum()
        return float(loss), self.model.ops.asarray2f(gradient.reshape(len(scores), -1))

    def backpropagate(self, examples: list[Example]) -> float:
        """It leaves the spans found on the batch for the linker to learn from."""
        docs = [example.predicted for example in examples]
        logits, backprop = self.model.begin_update(docs)
        probs = self._probabilities(logits)
        loss, gradient = self.get_loss(examples, probs)
        backprop(gradient)
        self.set_annotations(docs, split_by_doc(probs, docs))
        return loss

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        if self.balanced:
            counts = 1 + sum(self.gold_tags(example).sum(axis=0) for example in get_examples())
            self.cfg["tag_weights"] = (np.mean(counts, axis=1, keepdims=True) / counts).tolist()
        self.model.set_dim("nO", len(self.roles) * len(TAGS))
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
