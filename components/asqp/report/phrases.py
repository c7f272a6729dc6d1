"""The aspects of each topic and the phrases said of them, with variants as one entry."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from asqp.language.variants import aspect_key, phrase_key, translation
from asqp.report.reviews import Reviews
from asqp.report.summary import Numbering


class Aspect(NamedTuple):
    """`name` is "" for the opinions that name no aspect."""

    topic: int
    side: int
    name: str
    reviews: int


class Phrase(NamedTuple):
    """`name` is "" for a bare mention. Of two equally common, that of higher `fit` comes first."""

    aspect: int
    name: str
    reviews: int
    fit: int


class _Entries:
    """Numbers keys, and names each by the commonest of its most fitting spellings."""

    def __init__(self) -> None:
        self.numbers, self.of_wording = Numbering[tuple](), list[int]()
        self.spellings: dict[int, Counter[tuple[int, str]]] = defaultdict(Counter)

    def add(self, key: tuple, spelling: str, fit: int, uses: int) -> None:
        self.of_wording.append(self.numbers[key])
        self.spellings[self.numbers[key]][fit, spelling] += uses

    def listed(self, reviews: Reviews) -> Iterator[tuple[tuple, str, int, int]]:
        """Each key with its name, the number of reviews that have it, and the name's fit."""
        count = len(self.numbers)
        pairs = reviews.said_in * count + np.array(self.of_wording, dtype=int)[reviews.said]
        counts = np.bincount(np.unique(pairs) % max(count, 1)).tolist()
        for key, number in self.numbers.items():
            fit, _, name = max((fit, n, name) for (fit, name), n in self.spellings[number].items())
            yield key, " ".join(name.split()), counts[number], fit


class Phrases:
    def __init__(self, reviews: Reviews, language: str) -> None:
        aspects, phrases = _Entries(), _Entries()
        topics = {topic: number for number, topic in enumerate(reviews.topics)}
        wordings = list(zip(reviews.wordings, np.bincount(reviews.said).tolist(), strict=True))

        def readable(key: str, spelling: str, written_in: str) -> str:
            return (written_in not in (language, "pt") and translation(key, language)) or spelling

        for said, uses in wordings:
            key = aspect_key(said.term, said.language)
            name = readable(key, said.aspect, said.language)
            aspects.add((topics[said.topic], said.side, key), name, said.language == language, uses)
        self.aspects = [
            Aspect(key[0], key[1], name, n) for key, name, n, _ in aspects.listed(reviews)
        ]
        for (said, uses), aspect in zip(wordings, aspects.of_wording, strict=True):
            # Best is the reader's language, then agreement with the aspect: "toalhas sujas".
            fit = 2 * (said.language == language) + (said.aspect == self.aspects[aspect].name)
            key = phrase_key(said.opinion, said.language)
            phrases.add((aspect, key), readable(key, said.opinion, said.language), fit, uses)
        self.phrases = [Phrase(entry[0][0], *entry[1:]) for entry in phrases.listed(reviews)]
        #: For each opinion of the reviews, its phrase.
        self.said = np.array(phrases.of_wording, dtype=int)[reviews.said]
        #: The commonest first: the aspects of a (topic, side), and the phrases of an aspect.
        self.aspects_of: dict[tuple[int, int], list[int]] = defaultdict(list)
        self.phrases_of: dict[int, list[Phrase]] = defaultdict(list)
        for number, entry in sorted(enumerate(self.aspects), key=lambda item: -item[1].reviews):
            self.aspects_of[entry.topic, entry.side].append(number)
        for phrase in sorted(self.phrases, key=lambda p: (-p.reviews, -p.fit, len(p.name))):
            self.phrases_of[phrase.aspect].append(phrase)

    def usual(self, topic: int, side: int, limit: int) -> str:
        """A topic's commonest aspects, each with its commonest phrase: "cama (dura), ..."."""
        named = Counter[str]()
        for number in self.aspects_of[topic, side]:
            aspect, said = self.aspects[number], [p for p in self.phrases_of[number] if p.name]
            if aspect.name:
                named[aspect.name + "".join(f" ({p.name})" for p in said[:1])] = aspect.reviews
            else:
                named.update({phrase.name: phrase.reviews for phrase in said[:limit]})
        return ", ".join(name for name, _ in named.most_common(limit))
