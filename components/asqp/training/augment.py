"""Copies of annotated Docs that are typed differently or have other aspects and opinions."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import accumulate

from spacy.tokens import Doc
from spacy.util import registry

from asqp import annotations
from asqp.language import lexicon
from asqp.schema import Offsets, Review

# With the forms that the normaliser must leave alone, since they are ambiguous.
_SHORT = {"muito": ["mt", "mto"], "não": ["n", "ñ"], "quarto": ["qto"], "para": ["p", "p/"]}


def rewrite(doc: Doc, words: list[str]) -> Doc:
    """`doc` with each token respelt, or dropped where its word is empty. Annotations follow."""
    kept = [i for i, word in enumerate(words) if word]
    spaces = [bool(doc[i].whitespace_) or words[i + 1 : i + 2] == [""] for i in kept]
    copy = Doc(doc.vocab, words=[words[i] for i in kept], spaces=spaces)
    before = [0, *accumulate(map(bool, words))]

    def move(where: Offsets) -> Offsets:
        span = annotations.covering_span(doc, where)
        return annotations.offsets(copy[before[span.start] : before[span.end]])

    review = annotations.to_review(doc)
    quads = [q._replace(aspect=move(q.aspect), opinion=move(q.opinion)) for q in review.quads]
    aspects = {move(where): category for where, category in review.aspects.items()}
    opinions = set(map(move, review.opinions))
    annotations.annotate(copy, Review(review.id, copy.text, quads, aspects, opinions))
    if (tags := annotations.get_soft_tags(doc)) is not None:
        annotations.set_soft_tags(copy, tags[kept])
    return copy


def _drop_punctuation(doc: Doc, words: list[str]) -> list[str]:
    annotated = {token.i for group in doc.spans.values() for span in group for token in span}
    return ["" if t.is_punct and t.i and t.i not in annotated else words[t.i] for t in doc]


@registry.augmenters("asqp.Noise.v1")
def make_noise(
    no_accents: float = 0.15,
    abbreviations: float = 0.05,
    no_punctuation: float = 0.05,
    capitals: float = 0.02,
) -> Callable[[Doc], Doc]:
    """Each argument is the share of the reviews that get that kind of noise."""

    def augment(doc: Doc) -> Doc:
        words = original = [token.text for token in doc]
        if random.random() < abbreviations:
            words = [random.choice(_SHORT.get(word.lower(), [word])) for word in words]
        if random.random() < no_accents:
            words = [lexicon.strip_accents(word) or word for word in words]
        if random.random() < capitals:
            words = [word.upper() for word in words]
        if random.random() < no_punctuation:
            words = _drop_punctuation(doc, words)
        return doc if words == original else rewrite(doc, words)

    return augment


class Swapper:
    """Swap aspects for others of the same category, and opinions for others of like form."""

    def __init__(self, reviews: Iterable[Review]) -> None:
        self.terms: dict[tuple, list[str]] = defaultdict(list)
        for review in reviews:
            for (start, end), kind in self._kinds(review).items():
                self.terms[kind].append(review.text[start:end].lower())
        # Each distinct term is as likely as any other, which favours the rare ones.
        self.terms = {kind: sorted(set(terms)) for kind, terms in self.terms.items()}

    @staticmethod
    def _kinds(review: Review) -> dict[Offsets, tuple]:
        def form(where: Offsets) -> tuple[bool, ...]:
            """Plural, feminine and several words, roughly, so that most swaps still agree."""
            words = review.text[where[0] : where[1]].lower().split()
            return words[0].endswith("s"), words[0].endswith(("a", "as", "ção")), len(words) > 1

        kinds = {quad.opinion: (quad.polarity, *form(quad.opinion)) for quad in review.quads}
        return kinds | {where: (label, *form(where)[:2]) for where, label in review.aspects.items()}

    def __call__(self, review: Review, rate: float) -> Review:
        """A copy of `review` in which each span is swapped with probability `rate`."""
        kinds = self._kinds(review)
        text, position, moved = "", 0, {}
        for start, end in sorted(kinds):
            if start < position:  # Spans overlap: swapping one would break the other.
                return review
            word = review.text[start:end]
            if random.random() < rate:
                word = random.choice(self.terms.get(kinds[start, end], [word]))
            text += review.text[position:start] + word
            moved[start, end], position = (len(text) - len(word), len(text)), end
        quads = [q._replace(aspect=moved[q.aspect], opinion=moved[q.opinion]) for q in review.quads]
        aspects = {moved[where]: label for where, label in review.aspects.items()}
        return Review(review.id, text + review.text[position:], quads, aspects)
