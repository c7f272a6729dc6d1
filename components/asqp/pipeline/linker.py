"""The component that pairs aspects with opinions, and gives topic, category and polarity."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model

from asqp import annotations
from asqp.errors import InputError
from asqp.models import pairs
from asqp.models.candidates import Candidates, lay_out
from asqp.models.tagger import doc_bounds
from asqp.pipeline.cues import confine
from asqp.pipeline.head import LISTENER, Head
from asqp.pipeline.link_targets import Labels, link_targets
from asqp.pipeline.links import Links, annotate, share_out
from asqp.schema import ASPECTS, COMPLETE, OTHERS, SCHEMES, SHARED_TASK

_THRESHOLDS = {COMPLETE: 0.4, SHARED_TASK: 0.2}


class Linker(Head):
    """Set `doc._.quads`, label the spans, and drop the weak ones that nothing links to."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        threshold: float | None,
        aspect_threshold: float,
        max_distance: int,
        keep_tensor: bool,
        scorer: Callable | None,
    ) -> None:
        self.vocab, self.model, self.name, self.scorer = vocab, model, name, scorer
        self.threshold, self.aspect_threshold = threshold, aspect_threshold
        self.max_distance, self.keep_tensor = max_distance, keep_tensor
        #: The shared task's labels, and under their own key those of the complete scheme.
        self.cfg: dict[str, Any] = {"categories": [], "polarities": []}
        annotations.install_extensions()

    def labels_of(self, scheme: str) -> Labels:
        if scheme == SHARED_TASK:
            return Labels(self.cfg["polarities"], [(None, x) for x in self.cfg["categories"]])
        own = self.cfg.get(scheme, {"polarities": [], "topics": []})
        return Labels(own["polarities"], [(topic, category) for topic, category in own["topics"]])

    def _store(self, scheme: str, labels: Labels) -> None:
        if scheme == SHARED_TASK:
            self.cfg.update(polarities=labels.polarities, categories=[x for _, x in labels.classes])
        else:
            self.cfg[scheme] = {"polarities": labels.polarities, "topics": labels.classes}

    @property
    def schemes(self) -> list[str]:
        return [scheme for scheme in SCHEMES if self.labels_of(scheme).polarities]

    @property
    def labels(self) -> tuple[str, ...]:
        """The categories, then the topics."""
        classes = [pair for scheme in SCHEMES for pair in self.labels_of(scheme).classes]
        categories = sorted({category for _, category in classes})
        return tuple(dict.fromkeys([*categories, *(topic for topic, _ in classes if topic)]))

    def add_label(self, label: str, category: str = OTHERS) -> int:
        """Add a topic, in `category`. With the shared task's scheme alone, add a category."""
        scheme = (self.schemes or list(pairs.networks(self.model)))[0]
        labels = self.labels_of(scheme)
        if label in (topic or name for topic, name in labels.classes):
            return 0
        labels.classes.append((label, category) if scheme == COMPLETE else (None, label))
        self._store(scheme, labels)
        if self.schemes:
            pairs.add_class(pairs.networks(self.model)[scheme])
        return 1

    def predict(self, docs: Iterable[Doc]) -> list[Links]:
        docs = list(docs)
        results, schemes = list(map(Links.of, docs)), list(map(self.scheme_of, docs))
        if any(not len(span) for links in results for span, _ in links.aspects + links.opinions):
            raise InputError("A span given as an aspect or as an opinion has no tokens.")
        bounds, batches, owners = doc_bounds(docs), {}, {}
        for scheme in set(schemes):
            own = [
                x if s == scheme else Links([], []) for x, s in zip(results, schemes, strict=True)
            ]
            aspects = lay_out([[(s.start, s.end) for s, _ in x.aspects] for x in own], bounds)
            opinions = lay_out([[(s.start, s.end) for s, _ in x.opinions] for x in own], bounds)
            if len(aspects) or len(opinions):
                batches[scheme] = self.candidates(scheme, aspects, opinions, bounds)
                owners[scheme] = own
        for scheme, logits in (self.model.predict((docs, batches)) if batches else {}).items():
            found = pairs.probabilities(pairs.networks(self.model)[scheme], logits)
            scores = pairs.Scores(*map(self.model.ops.to_numpy, found))
            labels = self.labels_of(scheme)
            confine(docs, batches[scheme], scores.topics, [topic for topic, _ in labels.classes])
            share_out(scheme, labels, batches[scheme], scores, owners[scheme])
        return results

    def candidates(
        self, scheme: str, aspects: np.ndarray, opinions: np.ndarray, bounds: np.ndarray
    ) -> Candidates:
        return Candidates.build(aspects, opinions, bounds, self.max_distance, scheme == COMPLETE)

    def set_annotations(self, docs: Iterable[Doc], scores: list[Links]) -> None:
        for doc, links in zip(docs, scores, strict=True):
            scheme = self.scheme_of(doc)
            threshold = _THRESHOLDS[scheme] if self.threshold is None else self.threshold
            if annotations.is_given(doc, ASPECTS):
                # That the caller asks about an aspect makes an opinion on it likelier.
                threshold /= 3
                links.pairs = [pair for pair in links.pairs if pair.aspect is not None]
            chosen = links.choose(threshold, scheme == COMPLETE)
            annotations.set_scheme(doc, scheme)
            annotate(doc, links, chosen, self.aspect_threshold)
            if not self.keep_tensor:
                doc.tensor = np.zeros((0,), "float32")

    def _targets(self, examples: list[Example]) -> dict[str, tuple[Candidates, pairs.Scores]]:
        bounds = doc_bounds(example.predicted for example in examples)
        return {
            scheme: link_targets(
                examples, bounds, scheme, self.labels_of(scheme), self.max_distance
            )
            for scheme in sorted({self.scheme_of(example.predicted) for example in examples})
        }

    def _loss(
        self, targets: dict[str, Any], scores: dict[str, pairs.Logits], size: int
    ) -> tuple[float, dict[str, pairs.Logits]]:
        gradients = {}
        for scheme, (_, truth) in targets.items():
            truth = pairs.Scores(*map(self.model.ops.asarray, truth))
            a, b = pairs.pair_gradient(pairs.networks(self.model)[scheme], scores[scheme], truth)
            gradients[scheme] = a / size, b / size
        return size * float(
            sum((d**2).sum() for pair in gradients.values() for d in pair)
        ), gradients

    def get_loss(self, examples: Iterable[Example], scores: Any) -> tuple[float, Any]:
        """The loss and its gradient, for the model's logits on the gold and predicted spans."""
        examples = list(examples)
        return self._loss(self._targets(examples), scores, len(examples))

    def backpropagate(self, examples: list[Example]) -> float:
        # No return for a batch without pairs: the last listener sends the encoder its gradient.
        targets, docs = self._targets(examples), [example.predicted for example in examples]
        scores, backprop = self.model.begin_update((docs, {s: x[0] for s, x in targets.items()}))
        loss, gradients = self._loss(targets, scores, len(examples))
        backprop(gradients)
        return loss

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        reviews = [annotations.to_review(example.reference) for example in get_examples()]
        tok2vec, networks = self.model.layers[0], pairs.networks(self.model)
        tok2vec.initialize(X=[example.predicted for example in islice(get_examples(), 10)])
        for scheme in sorted({review.scheme for review in reviews}):
            labels = Labels.of([review for review in reviews if review.scheme == scheme])
            if not labels.polarities:
                raise InputError("The training data has no quads for the linker to learn from.")
            if scheme not in networks:
                raise InputError(f"The {scheme} scheme needs the architecture asqp.PairScorer.v2.")
            added = self.labels_of(scheme).classes
            labels.classes = list(dict.fromkeys([*added, *labels.classes]))
            self._store(scheme, labels)
            sizes = len(labels.polarities), len(labels.classes)
            pairs.init_network(networks[scheme], tok2vec.get_dim("nO"), *sizes)


@Language.factory(
    "asqp_linker",
    assigns=["doc.spans", "doc.ents", "doc._.quads"],
    default_config={
        "model": {"@architectures": "asqp.PairScorer.v2", "tok2vec": LISTENER},
        "threshold": None,
        "aspect_threshold": 0.4,
        "max_distance": 40,
        "polarity_rules": None,
        "keep_tensor": False,
        "scorer": {"@scorers": "asqp.quad_scorer.v1"},
    },
    default_score_weights={"asqp_f": 0.5, "asqp_p": None, "asqp_r": None},
)
def make_linker(
    nlp: Language,
    name: str,
    model: Model,
    threshold: float | None,
    aspect_threshold: float,
    max_distance: int,
    polarity_rules: bool | None,
    keep_tensor: bool,
    scorer: Callable | None,
) -> Linker:
    """threshold: The lowest score of a quad; by default, one that suits the scheme. A third of it
        is enough on the caller's aspects.
    aspect_threshold: The lowest confidence of a span that is kept though in no quad.
    max_distance: The most tokens between the starts of an aspect and its opinion.
    polarity_rules: No effect. The configs of pipelines stored by 0.1.0 have it.
    keep_tensor: Leave the encoder's vectors on the Doc, at 1 kB or more a token.
    """
    return Linker(
        nlp.vocab,
        model,
        name,
        threshold=threshold,
        aspect_threshold=aspect_threshold,
        max_distance=max_distance,
        keep_tensor=keep_tensor,
        scorer=scorer,
    )
