"""The component that pairs aspects with opinions, and gives category, polarity and score."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import filter_spans
from spacy.vocab import Vocab
from thinc.api import Model

from asqp import annotations
from asqp.errors import InputError
from asqp.language.polarity import settle
from asqp.models.pairs import Candidates, TokenRange
from asqp.pipeline.head import LISTENER, Head
from asqp.schema import ASPECTS, NEGATIVE, OPINIONS, POSITIVE, QuadRecord

_IMPOSSIBLE = 0.001  # A link this unlikely is not reported at any threshold.


@dataclass
class Links:
    """The network's reading of one Doc, before any threshold."""

    aspects: list[tuple[Span, float]]
    opinions: list[tuple[Span, float]]
    categories: list[str] = field(default_factory=list)
    #: (aspect number, opinion number, probability of a link, polarity)
    pairs: list[tuple[int, int, float, str]] = field(default_factory=list)

    def settle_polarities(self, doc: Doc) -> None:
        norms = [token.norm_ for token in doc]
        paired = {j for _, j, _, _ in self.pairs}
        sure = {j: settle(norms, self.opinions[j][0].end - 1) for j in paired}
        self.pairs = [(i, j, link, sure[j] or guess) for i, j, link, guess in self.pairs]


def _ranges(spans: Iterable[tuple[Span, float]]) -> list[TokenRange]:
    return [(span.start, span.end) for span, _ in spans]


class Linker(Head):
    """Set `doc._.quads`, label the spans, and drop the weak ones that nothing links to."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        threshold: float,
        aspect_threshold: float,
        max_distance: int,
        polarity_rules: bool,
        keep_tensor: bool,
        scorer: Callable | None,
    ) -> None:
        self.vocab, self.model, self.name, self.scorer = vocab, model, name, scorer
        self.threshold, self.aspect_threshold = threshold, aspect_threshold
        self.max_distance, self.keep_tensor = max_distance, keep_tensor
        self.polarity_rules = polarity_rules
        self.cfg: dict[str, list[str]] = {"categories": [], "polarities": []}
        annotations.install_extensions()

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["categories"])

    def _probabilities(self, output: tuple[Any, Any]) -> list[np.ndarray]:
        """Of categories, of links and of polarities."""
        ops, (categories, pairs) = self.model.ops, output
        arrays = ops.softmax(categories), ops.sigmoid(pairs[:, 0]), ops.softmax(pairs[:, 1:])
        return [ops.to_numpy(array) for array in arrays]

    def predict(self, docs: Iterable[Doc]) -> list[Links]:
        docs = list(docs)
        results = [
            Links(
                annotations.scored_spans(doc, ASPECTS),
                sorted(annotations.scored_spans(doc, OPINIONS), key=lambda item: item[0].start),
            )
            for doc in docs
        ]
        if any(not len(span) for links in results for span, _ in links.aspects + links.opinions):
            raise InputError("A span given as an aspect or as an opinion has no tokens.")
        if not any(links.aspects for links in results):
            return results
        aspects = [_ranges(links.aspects) for links in results]
        opinions = [_ranges(links.opinions) for links in results]
        batch = Candidates.build(docs, aspects, opinions, self.max_distance)
        categories, linked, polarities = self._probabilities(self.model.predict(batch))

        owners = [(links, i) for links in results for i in range(len(links.aspects))]
        numbers = [i for links in results for i in range(len(links.opinions))]
        for (links, _), category in zip(owners, categories.argmax(axis=1).tolist(), strict=True):
            links.categories.append(self.cfg["categories"][category])
        same = batch.aspects[batch.pairs[:, 0]] == batch.opinions[batch.pairs[:, 1]]
        possible = (linked >= _IMPOSSIBLE) & ~same.all(axis=1)  # No span is an opinion on itself.
        columns = batch.pairs, linked, polarities.argmax(axis=1)
        pairs = zip(*(column[possible].tolist() for column in columns), strict=True)
        for (aspect, opinion), link, polarity in pairs:
            links, i = owners[aspect]
            links.pairs.append((i, numbers[opinion], link, self.cfg["polarities"][polarity]))
        if self.polarity_rules and {POSITIVE, NEGATIVE} <= set(self.cfg["polarities"]):
            for doc, links in zip(docs, results, strict=True):
                links.settle_polarities(doc)
        return results

    def set_annotations(self, docs: Iterable[Doc], scores: list[Links]) -> None:
        for doc, links in zip(docs, scores, strict=True):
            # That the caller asks about an aspect makes an opinion on it likelier.
            threshold = self.threshold / (3 if annotations.is_given(doc, ASPECTS) else 1)
            quads, linked = [], set()
            polarities: dict[int, str] = {}
            for i, j, link, polarity in links.pairs:
                (aspect, p_aspect), (opinion, p_opinion) = links.aspects[i], links.opinions[j]
                # The three rise and fall together, so their plain product is far too low.
                score = link * math.sqrt(p_aspect * p_opinion)
                if score >= threshold:
                    where = annotations.offsets(aspect), annotations.offsets(opinion)
                    quads.append(QuadRecord(*where, links.categories[i], polarity, round(score, 4)))
                    linked.add(i)
                    polarities.setdefault(j, polarity)
            annotations.set_quads(doc, quads)
            self._set_spans(doc, ASPECTS, links.aspects, dict(enumerate(links.categories)), linked)
            self._set_spans(doc, OPINIONS, links.opinions, polarities, set(polarities))
            # Entities from other components stay, unless an aspect takes their tokens.
            aspects = filter_spans(doc.spans[ASPECTS])
            taken = {i for span in aspects for i in range(span.start, span.end)}
            others = [ent for ent in doc.ents if taken.isdisjoint(range(ent.start, ent.end))]
            doc.set_ents([*others, *aspects], default="outside")
            if not self.keep_tensor:
                doc.tensor = np.zeros((0,), "float32")

    def _set_spans(
        self,
        doc: Doc,
        role: str,
        spans: list[tuple[Span, float]],
        labels: dict[int, str],
        linked: set[int],
    ) -> None:
        kept = []
        for i, (span, score) in enumerate(spans):
            if i in linked or score >= self.aspect_threshold:
                span.label_ = labels.get(i, span.label_)
                kept.append((span, score))
        if annotations.is_given(doc, role):
            doc.spans[role] = [span for span, _ in kept]
        else:
            annotations.set_spans(doc, role, kept)

    def _targets(self, examples: list[Example]) -> tuple[Candidates, list[np.ndarray]]:
        """Gold and predicted spans with their pairs, and the probabilities to learn for them.

        A row of zeros, for the category of a false aspect or the polarity of a false pair,
        teaches nothing.
        """
        aspects, opinions, gold_categories, gold_pairs = [], [], [], {}
        for number, example in enumerate(examples):
            doc, gold = example.predicted, annotations.to_review(example.reference)
            tokens = partial(annotations.token_range, doc)
            labels = {tokens(where): category for where, category in gold.aspects.items()}
            found = {r: _ranges(annotations.scored_spans(doc, r)) for r in (ASPECTS, OPINIONS)}
            aspects.append(sorted({*labels, *found[ASPECTS]}))
            opinions.append(sorted({*map(tokens, gold.opinions), *found[OPINIONS]}))
            gold_categories += [labels.get(span) for span in aspects[-1]]
            for quad in gold.quads:
                gold_pairs[number, tokens(quad.aspect), tokens(quad.opinion)] = quad

        docs = [example.predicted for example in examples]
        batch = Candidates.build(docs, aspects, opinions, self.max_distance)
        lefts = [(number, span) for number, spans in enumerate(aspects) for span in spans]
        rights = [span for spans in opinions for span in spans]
        quads = [gold_pairs.get((*lefts[i], rights[j])) for i, j in batch.pairs.tolist()]

        def one_hot(key: str, labels: list[str | None]) -> np.ndarray:
            rows = [[label == known for known in self.cfg[key]] for label in labels]
            return np.array(rows, "float32").reshape(len(labels), len(self.cfg[key]))

        links = np.array([quad.score if quad else 0 for quad in quads], "float32")
        polarities = one_hot("polarities", [quad.polarity if quad else None for quad in quads])
        return batch, [one_hot("categories", gold_categories), links, polarities * links[:, None]]

    def backpropagate(self, examples: list[Example]) -> float:
        # No return for a batch without pairs: the last listener sends the encoder its gradient.
        batch, (categories, links, polarities) = self._targets(examples)
        output, backprop = self.model.begin_update(batch)
        p_categories, p_links, p_polarities = self._probabilities(output)
        d_categories = p_categories * categories.sum(axis=1, keepdims=True) - categories
        d_pairs = np.column_stack([p_links - links, p_polarities * links[:, None] - polarities])
        gradients = [self.model.ops.asarray2f(d / len(examples)) for d in (d_categories, d_pairs)]
        backprop(tuple(gradients))
        return float((d_categories**2).sum() + (d_pairs**2).sum()) / len(examples)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        quads = [quad for eg in get_examples() for quad in annotations.quad_records(eg.reference)]
        if not quads:
            raise InputError("The training data has no quads for the linker to learn from.")
        self.cfg["categories"] = sorted({quad.category for quad in quads})
        self.cfg["polarities"] = sorted({quad.polarity for quad in quads})
        for key, labels in self.cfg.items():
            self.model.set_dim(key, len(labels))
        self.model.initialize(X=[example.predicted for example in islice(get_examples(), 10)])


@Language.factory(
    "asqp_linker",
    assigns=["doc.spans", "doc.ents", "doc._.quads"],
    default_config={
        "model": {"@architectures": "asqp.PairScorer.v1", "tok2vec": LISTENER},
        "threshold": 0.2,
        "aspect_threshold": 0.4,
        "max_distance": 40,
        "polarity_rules": True,
        "keep_tensor": False,
        "scorer": {"@scorers": "asqp.quad_scorer.v1"},
    },
    default_score_weights={"asqp_f": 0.5, "asqp_p": None, "asqp_r": None},
)
def make_linker(
    nlp: Language,
    name: str,
    model: Model,
    threshold: float,
    aspect_threshold: float,
    max_distance: int,
    polarity_rules: bool,
    keep_tensor: bool,
    scorer: Callable | None,
) -> Linker:
    """threshold: The lowest score of a quad. A third of it is enough on the caller's aspects.
    aspect_threshold: The lowest confidence of a span that is kept though in no quad.
    max_distance: The most tokens between the starts of an aspect and its opinion.
    polarity_rules: In Portuguese, let plain words and frames overrule the network's POS and NEG.
    keep_tensor: Leave the encoder's vectors on the Doc, at 1.5 kB or more a token.
    """
    return Linker(
        nlp.vocab,
        model,
        name,
        threshold=threshold,
        aspect_threshold=aspect_threshold,
        max_distance=max_distance,
        polarity_rules=polarity_rules and nlp.lang == "pt",
        keep_tensor=keep_tensor,
        scorer=scorer,
    )
