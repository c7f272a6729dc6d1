"""The records that the rest of the library passes around."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from spacy.tokens import Span

ASPECTS = "aspects"
OPINIONS = "opinions"

#: The label of an aspect that has no category yet, or whose corpus has none.
NO_CATEGORY = "aspect"

#: The polarities that the Portuguese rules and the reports know. A corpus may have others.
POSITIVE, NEGATIVE, NEUTRAL = "POS", "NEG", "NEU"

#: The norm of a token that the encoder is not to read.
HIDDEN = " "

#: The letters of one token that are read. The rest stay in the text.
MAX_WORD = 40

Offsets = tuple[int, int]
Label = int | str


class Quad(NamedTuple):
    """An opinion on an aspect. `score` estimates the chance that the pair is right."""

    aspect: Span
    opinion: Span
    category: str
    polarity: str
    score: float


class QuadRecord(NamedTuple):
    """A quad by character offsets, which need not fall between tokens."""

    aspect: Offsets
    opinion: Offsets
    category: str
    polarity: str
    score: float = 1.0


@dataclass
class Review:
    """An annotated text. `aspects` (with their category) and `opinions` include those in quads."""

    id: str
    text: str
    quads: list[QuadRecord] = field(default_factory=list)
    aspects: dict[Offsets, str] = field(default_factory=dict)
    opinions: set[Offsets] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.quads = list(dict.fromkeys(self.quads))
        for quad in self.quads:
            self.aspects.setdefault(quad.aspect, quad.category)
            self.opinions.add(quad.opinion)
