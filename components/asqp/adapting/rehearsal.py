"""Part what a person corrected from what they left, and vary the latter for a model to rehearse."""

import random
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from spacy.tokens import Doc, Span

from asqp import annotations
from asqp.pipeline.cues import sentence_numbers
from asqp.schema import BOXES, COMPLETE, QuadRecord, Review, is_present

_CLAUSE = re.compile(r"[,;:()]")
_LONGEST = 40  # Words of one piece of a variation.
_SWAPPED = 0.15  # The share of its longer words that are swapped for others.


def said(review: Review) -> dict[tuple, QuadRecord]:
    """Its quads, by all that a person can correct of them."""
    return {(q.aspect, q.opinion, q.topic, q.polarity): q for q in review.quads}


def _extent(doc: Doc, quad: QuadRecord) -> tuple[int, int]:
    """The quad's first and last token."""
    ranges = [annotations.token_range(doc, x) for x in (quad.aspect, quad.opinion) if is_present(x)]
    return min(start for start, _ in ranges), max(end for _, end in ranges) - 1


def stretches(doc: Doc, gold: Review, found: Review) -> Iterator[tuple[Span, bool]]:
    """Sentences, or runs of them that a quad spans, and whether each holds a correction."""
    ours, theirs = said(gold), said(found)
    opens, changed = np.diff(sentence_numbers(doc), prepend=-1) > 0, np.zeros(len(doc), bool)
    for key, quad in (ours | theirs).items():
        first, last = _extent(doc, quad)
        opens[first + 1 : last + 1] = False
        changed[first] |= key not in ours or key not in theirs
    for start, end in pairwise([*np.flatnonzero(opens).tolist(), len(doc)]):
        yield doc[start:end], bool(changed[start:end].any())


def part_of(review: Review, span: Span) -> Review:
    """The text and the quads of one stretch."""
    shift = span.start_char
    quads = [
        quad._replace(aspect=(a - shift, b - shift), opinion=(c - shift, d - shift))
        for quad in review.quads
        for (a, b), (c, d) in [quad[:2]]
        if shift <= a < span.end_char
    ]
    return Review(review.id, span.text, quads, scheme=COMPLETE)


def variations(sentences: Sequence[str], count: int, rng: random.Random) -> Iterator[Review]:
    """Sentences or clauses of different reviews, joined, with some words swapped for others."""
    words = sorted({word for text in sentences for word in re.findall(r"\w{4,}", text)})

    def piece(whole: bool) -> str:
        text = rng.choice(sentences)
        own = (text if whole else rng.choice(_CLAUSE.split(text.strip(".!?")))).split()[:_LONGEST]
        return " ".join(rng.choice(words) if w[3:] and rng.random() < _SWAPPED else w for w in own)

    for _ in range(count if words else 0):
        whole = rng.random() < 0.6
        text = (" " if whole else ", ").join(piece(whole) for _ in range(rng.randint(1, 4)))
        yield Review("", text + "." * (not whole), box=rng.choice([None, None, None, *BOXES]))
