"""Choose the reviews that are worth a person's time: those in most doubt, and unlike each other."""

import hashlib
import heapq
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence

import numpy as np
from spacy.util import minibatch

from asqp.adapting.corrections import LONGEST, plain
from asqp.adapting.heads import Heads
from asqp.analysis.record import Part
from asqp.language import detect, languages_of
from asqp.schema import COMPLETE, Review

_POOL = 15  # Texts that the model reads for each that is wanted.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ufffe\uffff\ud800-\udfff]")


def tidy(text: str) -> str:
    """As a spreadsheet will give it back."""
    return _CONTROL.sub(" ", unicodedata.normalize("NFC", text).replace("\r\n", "\n")).strip()


def candidates(
    parts: Iterable[Part], count: int, words: Sequence[str] = (), skip: Collection[str] = ()
) -> list[list[Review]]:
    """A sample of the distinct texts, then one of those that have each of `words`.

    A sample is the texts with the lowest hashes, so it does not depend on the order of the rows.
    """
    patterns = [re.compile(rf"(?<!\w){re.escape(plain(word))}") for word in words]
    sizes = [_POOL * count, *(max(2 * count // len(words), 1) for _ in words)]
    heaps: list[list[tuple]] = [[] for _ in sizes]
    held: list[set[tuple]] = [set() for _ in sizes]
    for part in parts:
        text = tidy(part.text)
        if len(text) > LONGEST or text in skip or not any(map(str.isalpha, text)):
            continue
        item = hashlib.sha256(text.encode()).digest(), text, part.box or ""
        folded = plain(text) if words else ""
        for i in [0, *(i for i, pattern in enumerate(patterns, 1) if pattern.search(folded))]:
            if item not in held[i]:
                held[i].add(item)
                heapq.heappush(heaps[i], item)
                if len(heaps[i]) > sizes[i]:
                    held[i].remove(heapq.heappop(heaps[i]))
    return [
        [Review("", text, scheme=COMPLETE, box=box or None) for _, text, box in sorted(heap)]
        for heap in heaps
    ]


def choose(heads: Heads, samples: Sequence[Sequence[Review]], count: int) -> list[Review]:
    """`count` reviews with the model's quads. Up to half are from the later samples, in turns.

    Doubt is weighed against length, which is the person's cost, and counts less the nearer a
    review's mean vector is to that of one already taken.
    """
    languages = languages_of(heads.nlp)
    pool = {(review.text, review.box): review for sample in samples for review in sample}
    readable = (review for review in pool.values() if detect(review.text, languages) in languages)
    reviews, doubts, means = [], [], []
    for docs in map(heads.encode, minibatch(readable, 256)):
        for doc, (review, links) in zip(docs, heads.read(docs), strict=True):
            reviews.append(review)
            doubts.append((links.doubt() + 1e-3) / (len(doc) + 20) ** 0.5)
            means.append(doc.tensor.mean(axis=0))
    if not reviews:
        return []
    vectors = np.array(means) - np.mean(means, axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    keys = [{(review.text, review.box) for review in sample} for sample in samples[1:]]
    groups = [np.array([(r.text, r.box) in own for r in reviews]) for own in keys]
    merits, free, nearest = np.array(doubts), np.ones(len(reviews), bool), np.zeros(len(reviews))
    chosen = []
    for turn in range(min(count, len(reviews))):
        # The two kinds alternate, so that a sheet that is left half done has both.
        groups = [group for group in groups if (group & free).any()]
        allowed = free & groups[turn // 2 % len(groups)] if groups and turn % 2 == 0 else free
        best = int(np.where(allowed, merits * (1.01 - nearest), -1).argmax())
        chosen.append(reviews[best])
        free[best], nearest = False, np.maximum(nearest, vectors @ vectors[best])
    return chosen
