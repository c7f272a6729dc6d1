"""An endless stream of texts made from the pool, so that a student never runs out of new ones.

They need no labels and no sense: the teacher says what it makes of each.
"""

import random
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, groupby
from typing import Any

from asqp.language import lexicon
from asqp.schema import BOXES

_LONGEST = 170  # Words.
_STOPS = frozenset(".!?")
_BREAKS = frozenset([*_STOPS, ",", ";", "..."])

Text = tuple[list[str], str]


def _pieces(words: list[str], marks: frozenset[str]) -> list[list[str]]:
    return [list(run) for is_mark, run in groupby(words, marks.__contains__) if not is_mark]


class Variations:
    def __init__(self, pool: Any, seed: int) -> None:
        self.texts, self.like, self.random = pool["texts"], pool["like"], random.Random(seed)
        by_language, between = defaultdict(list), defaultdict(set)
        for text in self.texts:
            by_language[text["language"]].append(text)
            padded = [".", *text["words"], "."]
            for before, word, after in zip(padded, padded[1:], padded[2:], strict=False):
                between[before, after].add(word)
        #: The words seen between two others. Each is as likely as any, which favours rare ones.
        self.between = {key: sorted(words) for key, words in between.items() if len(words) > 1}
        self.groups = {
            key: (texts, list(accumulate(text["weight"] for text in texts)))
            for key, texts in {None: self.texts, **by_language}.items()
        }

    def _draw(self, language: str | None = None) -> Any:
        texts, weights = self.groups[language]
        return self.random.choices(texts, cum_weights=weights)[0]

    def _joined(self, first: Any, marks: frozenset[str], joints: list[list[str]]) -> list[str]:
        """A few sentences or clauses, each from another text."""
        words: list[str] = []
        joint, count = self.random.choice(joints), self.random.choice([1, 1, 2, 3, 4, 5])
        for text in [first, *(self._draw(first["language"]) for _ in range(count - 1))]:
            pieces = _pieces(text["words"], marks) or [text["words"]]
            piece = self.random.choice(pieces)
            if marks is _BREAKS:  # The shorter of two.
                piece = min(piece, self.random.choice(pieces), key=len)
            words += joint * bool(words) + piece
        return words + self.random.choice([["."], ["."], ["!"], []])

    def _misspelt(self, word: str) -> str:
        i = self.random.randrange(len(word))
        head, letter, tail = word[:i], word[i], word[i + 1 :]
        other = self.random.choice("aeiourslnmczx")
        return head + self.random.choice(
            [tail, letter * 2 + tail, other + tail, tail[:1] + letter + tail[1:]]
        )

    def _reworded(self, words: list[str]) -> list[str]:
        chance, choice = self.random.random, self.random.choice
        rate = choice([0.06, 0.12, 0.25])
        words = [".", *words, "."]
        for i in range(1, len(words) - 1):
            if (luck := chance() / rate) >= 1:
                continue
            word = words[i]
            if luck < 0.45:
                words[i] = choice(self.between.get((words[i - 1], words[i + 1]), [word]))
            elif len(word) > 3:
                words[i] = (
                    choice(self.like.get(word, [word])) if luck < 0.88 else self._misspelt(word)
                )
        return words[1:-1]

    def __iter__(self) -> Iterator[Text]:
        chance = self.random.random
        while True:
            text, luck = self._draw(), chance()
            words, box = text["words"], text["box"]
            if luck < 0.25:
                words = self._joined(text, _STOPS, [["."], ["."], ["."], [","], ["!"]])
            elif luck < 0.45:
                words = self._joined(text, _BREAKS, [[","], [","], ["."], []])
            if len(words) > _LONGEST:
                start = self.random.choice([0, self.random.randrange(len(words) - _LONGEST)])
                words = words[start : start + _LONGEST]
            if chance() < 0.65:
                words = self._reworded(words)
            if chance() < 0.04:
                words = [word for word in words if word not in _BREAKS] or words
            if chance() < 0.05:
                words = list(map(lexicon.strip_accents, words))
            if chance() < (0.25 if box else 0.08):  # The same words in the other box, or in none.
                box = self.random.choice(["", "", *BOXES])
            yield words, box
