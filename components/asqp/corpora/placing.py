"""Find the offsets of quads that were written as words, so that nobody has to type an offset."""

import re
from collections.abc import Iterable
from itertools import product

from asqp.schema import Offsets

#: How an absent aspect or opinion is written.
ABSENT = "-"

_NTH = re.compile(r"(.+?)\s*@([1-9]\d{0,2})", re.DOTALL)
_SENTENCE_END = re.compile(r"[.!?\n]+")
_MOST = 200  # Occurrences of one phrase that are weighed.

Pair = tuple[Offsets | None, Offsets | None]


class NotInText(ValueError):
    """Words that were given as a span are not in the text."""


def _occurrences(text: str, words: str) -> list[Offsets]:
    """Where `words` stand, as whole words. `quarto@2` is the second "quarto"."""
    pattern = r"\s+".join(re.sub("['’]", "['’]", re.escape(word)) for word in words.split())
    letter = r"[^\W\d_]"
    before = f"(?<!{letter})" if words[0].isalpha() else ""
    after = f"(?!{letter})" if words[-1].isalpha() else ""
    found = [match.span() for match in re.finditer(before + pattern + after, text, re.IGNORECASE)]
    if not found and (nth := _NTH.fullmatch(words)):
        found = _occurrences(text, nth[1])[int(nth[2]) - 1 :][:1]
    if not found:
        raise NotInText(f"{words!r} is not in the text, as whole words")
    return found[:_MOST]


class Placer:
    """Places the quads of one text, which are given roughly in reading order."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.placed: list[Pair] = []
        self.position = 0

    def _cost(self, pair: Pair, words: Iterable[str]) -> float:
        """Of repeated words, the likeliest are near each other, and soon after the last quad."""
        spans = sorted(filter(None, pair))
        gap = self.text[spans[0][1] : spans[-1][0]]
        ahead = spans[-1][0] - self.position
        other_case = sum(
            self.text[slice(*span)] != word for span, word in zip(pair, words, strict=True) if span
        )
        return (
            len(gap)
            + 60 * len(_SENTENCE_END.findall(gap))
            + (0.05 * ahead if ahead >= 0 else 30)
            + 25 * other_case
            + 500 * (len(spans) == 2 and spans[1][0] < spans[0][1])
            + 1000 * (pair in self.placed)
        )

    def _likeliest(self, aspect: str, opinion: str) -> Pair:
        words = aspect.strip(), opinion.strip()
        choices = [[None] if w in ("", ABSENT) else _occurrences(self.text, w) for w in words]
        if choices == [[None], [None]]:
            raise NotInText("a quad needs an aspect or an opinion")
        pairs: Iterable[Pair] = product(*choices)  # type: ignore[assignment]
        return min(pairs, key=lambda pair: self._cost(pair, words))

    def place(self, aspect: str, opinion: str) -> Pair:
        """The offsets of the two, or None for one that is blank or a dash."""
        pair = self._likeliest(aspect, opinion)
        self.placed.append(pair)
        self.position = max(span[0] for span in pair if span)
        return pair

    def _spelt(self, where: Offsets | None, numbered: bool) -> str:
        if not where:
            return ""
        start, end = where
        while start and self.text[start - 1 : start + 1].isalpha():
            start -= 1
        while end < len(self.text) and self.text[end - 1 : end + 1].isalpha():
            end += 1
        words = " ".join(self.text[start:end].split())
        found = _occurrences(self.text, words)
        if (start, end) in found and (numbered and found[1:] or words == ABSENT):
            return f"{words}@{found.index((start, end)) + 1}"
        return words

    def spell(self, pair: Pair) -> tuple[str, str]:
        """The words that `place` takes back to `pair`, or to the whole words around it."""
        aspect, opinion = (self._spelt(where, False) for where in pair)
        if self._likeliest(aspect, opinion) != pair:
            aspect, opinion = (self._spelt(where, True) for where in pair)
        self.place(aspect, opinion)
        return aspect, opinion
