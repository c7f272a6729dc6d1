"""From the scores of a Doc's pairs to its quads, spans and entities."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from asqp import annotations
from asqp.models.candidates import Candidates
from asqp.models.pairs import Scores
from asqp.pipeline.link_targets import Labels
from asqp.schema import ASPECTS, COMPLETE, CUES, OPINIONS, REACH, QuadRecord, pair_offsets

_IMPOSSIBLE = 0.02  # A link this unlikely is not reported at any threshold.
_AT_A_CUE = 0.25  # Of the threshold.


class Pair(NamedTuple):
    """An aspect and an opinion by their numbers, or None for an absent one."""

    aspect: int | None
    opinion: int | None
    link: float
    category: str
    polarity: str
    topic: str | None
    #: The probability of its polarity and topic, if it is a link.
    certainty: float


@dataclass
class Links:
    """The network's reading of one Doc, before any threshold."""

    aspects: list[tuple[Span, float]]
    opinions: list[tuple[Span, float]]
    #: Each aspect's likeliest category.
    categories: dict[int, str] = field(default_factory=dict)
    pairs: list[Pair] = field(default_factory=list)
    cues: Sequence[Span] = ()

    @classmethod
    def of(cls, doc: Doc) -> "Links":
        opinions = sorted(annotations.scored_spans(doc, OPINIONS), key=lambda item: item[0].start)
        return cls(annotations.scored_spans(doc, ASPECTS), opinions, cues=doc.spans.get(CUES, ()))

    def score(self, pair: Pair) -> float:
        """The link and its spans rise and fall together, so their plain product is far too low."""
        if pair.aspect is None:
            return pair.link * self.opinions[pair.opinion or 0][1]
        if pair.opinion is None:
            return pair.link * self.aspects[pair.aspect][1]
        return pair.link * math.sqrt(self.aspects[pair.aspect][1] * self.opinions[pair.opinion][1])

    def _pooled(self, threshold: float) -> dict[Pair, float]:
        """The best pair at each cue, scored by all those of its topic and polarity there.

        A topic learnt from a few reviews is much surer than the words that its quad should have.
        """
        near = defaultdict(set)
        for pair in self.pairs if self.cues else ():
            for spans, i in [(self.aspects, pair.aspect), (self.opinions, pair.opinion)]:
                for token in () if i is None else range(spans[i][0].start, spans[i][0].end):
                    near[token, pair.topic].add(pair)
        pooled = {}
        for cue in self.cues:
            tokens, totals = range(cue.start - REACH, cue.end + REACH), defaultdict[str, float](int)
            own = sorted({p for i in tokens for p in near[i, cue.label_]}, key=self.score)
            for pair in own:
                totals[pair.polarity] += self.score(pair)
            if sum(totals.values()) >= threshold * _AT_A_CUE:
                best = max(own, key=lambda pair: (totals[pair.polarity], self.score(pair)))
                pooled[best] = min(max(totals[best.polarity], threshold), 1)
        return pooled

    def choose(self, threshold: float, implicit: bool) -> list[tuple[Pair, float]]:
        """The pairs that are quads, with their scores.

        With `implicit`, a span stands either alone or with others, and an opinion's best pair is
        scored by all its pairs: a sure complaint is reported though its aspect is in doubt.
        """
        scored = [(pair, self.score(pair)) for pair in self.pairs]
        if not implicit:
            return [item for item in scored if item[1] >= threshold]
        totals: dict[int | None, float] = {}
        for pair, score in scored:
            totals[pair.opinion] = totals.get(pair.opinion, 0) + score
        pooled, chosen = self._pooled(threshold), []
        scored = [(pair, pooled.get(pair, score)) for pair, score in scored] if pooled else scored
        # For the aspects and the opinions that are in a quad, whether they stand alone in it.
        aspects: dict[int | None, bool] = {}
        opinions: dict[int | None, bool] = {}
        for pair, score in sorted(scored, key=itemgetter(1), reverse=True):
            i, j = pair.aspect, pair.opinion
            if j is not None and j not in opinions:
                score = max(score, min(totals[j], self.opinions[j][1]))
            if score < threshold:
                continue
            if i is None or j is None:
                taken, own = (opinions, j) if i is None else (aspects, i)
                if own in taken:
                    continue
                taken[own] = True
            elif aspects.get(i) or opinions.get(j):
                continue
            else:
                aspects[i] = opinions[j] = False
            chosen.append((pair, score))
        return chosen

    def doubt(self) -> float:
        """The expected number of wrong decisions about pairs."""
        scores = ((self.score(pair), pair.certainty) for pair in self.pairs)
        return sum(min(p, 1 - p) + p * (1 - certainty) for p, certainty in scores)


def share_out(
    scheme: str, labels: Labels, batch: Candidates, scores: Scores, docs: list[Links]
) -> None:
    """Hand each Doc's Links their own share of a batch's scores."""
    aspects = [(links, i) for links in docs for i in range(len(links.aspects))]
    opinions = [(links, j) for links in docs for j in range(len(links.opinions))]
    sure = scores.polarities.max(axis=1, initial=0)
    if scheme == COMPLETE:
        classes, sure = scores.topics.argmax(axis=1), sure * scores.topics.max(axis=1)
        own = classes[batch.pairs[:, 1] == len(opinions)]  # Of each aspect, with no opinion.
    else:
        own = scores.categories.argmax(axis=1)
        classes = own[batch.pairs[:, 0]]
    for (links, i), number in zip(aspects, own.tolist(), strict=True):
        links.categories[i] = labels.classes[number][1]
    a, o = batch.ranges()
    # No span is an opinion on itself, and in the complete scheme none on one that it overlaps.
    clash = (a[:, 0] < o[:, 1]) & (o[:, 0] < a[:, 1]) if scheme == COMPLETE else (a == o).all(1)
    possible = (scores.links >= _IMPOSSIBLE) & ~clash
    columns = batch.pairs, scores.links, classes, scores.polarities.argmax(axis=1), sure
    lefts, rights = [*aspects, (None, None)], [*opinions, (None, None)]
    for (left, right), link, number, polarity, certainty in zip(
        *(column[possible].tolist() for column in columns), strict=True
    ):
        (one, i), (other, j), (topic, category) = (
            lefts[left],
            rights[right],
            labels.classes[number],
        )
        owner: Any = one or other
        owner.pairs.append(
            Pair(i, j, link, category, labels.polarities[polarity], topic, certainty)
        )


def _keep(
    doc: Doc, role: str, spans: list[tuple[Span, float]], labels: dict[int, str], least: float
) -> list[Span]:
    """Store the spans that are labelled or score at least `least`."""
    kept, scores = [], []
    for i, (span, score) in enumerate(spans):
        if i in labels:
            span.label_ = labels[i]
        elif score < least:
            continue
        kept.append(span)
        scores.append(score)
    if annotations.is_given(doc, role):
        doc.spans[role] = kept
    else:
        annotations.set_spans(doc, role, kept, scores)
    return kept


def annotate(doc: Doc, links: Links, chosen: list[tuple[Pair, float]], least: float) -> None:
    """Store the `chosen` pairs as quads. A span in none of them must score `least` to stay."""
    quads = []
    categories = {i: x for i, x in links.categories.items() if links.aspects[i][1] >= least}
    polarities: dict[int, str] = {}
    for pair, score in reversed(chosen):  # So that a span's first pair gives its label.
        aspect = opinion = None
        if pair.aspect is not None:
            aspect = annotations.offsets(links.aspects[pair.aspect][0])
            categories[pair.aspect] = pair.category
        if pair.opinion is not None:
            opinion = annotations.offsets(links.opinions[pair.opinion][0])
            polarities[pair.opinion] = pair.polarity
        spans = pair_offsets(aspect, opinion)
        quads.append(QuadRecord(*spans, pair.category, pair.polarity, round(score, 4), pair.topic))
    annotations.set_quads(doc, sorted(quads, key=lambda quad: quad[:2]))
    aspects = _keep(doc, ASPECTS, links.aspects, categories, least)
    kept = {ASPECTS: aspects, OPINIONS: _keep(doc, OPINIONS, links.opinions, polarities, least)}
    predicted = (spans for role, spans in kept.items() if not annotations.is_given(doc, role))
    annotations.mark_predictions(doc, list(chain(*predicted)))
    # Entities from other components stay, unless an aspect takes their tokens.
    aspects = filter_spans(aspects) if annotations.is_given(doc, ASPECTS) else aspects
    if others := doc.ents:
        taken = {i for span in aspects for i in range(span.start, span.end)}
        aspects += [ent for ent in others if taken.isdisjoint(range(ent.start, ent.end))]
    doc.set_ents(aspects, default="outside")
