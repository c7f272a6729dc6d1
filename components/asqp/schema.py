"""The records that the rest of the library passes around."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from spacy.tokens import Span

ASPECTS = "aspects"
OPINIONS = "opinions"
CHUNKS = "chunks"
#: In an adapted pipeline, the words that signal an added topic, which is their label.
CUES = "cues"
#: The tokens on each side of a cue that it bears on.
REACH = 5

#: The two ways to label a review. The complete one has topics, and quads with an absent span.
COMPLETE, SHARED_TASK = SCHEMES = ("complete", "asqp-pt")

#: The boxes of a review form.
BOXES = ("liked", "disliked")

#: The label of an aspect that has no category yet, or whose corpus has none.
NO_CATEGORY = "aspect"

#: The category of a topic that a user adds.
OTHERS = "others"

#: The polarities that the reports and the scores know. A corpus may have others.
POSITIVE, NEGATIVE, NEUTRAL = "POS", "NEG", "NEU"

#: The topics of the complete scheme, by the category of the shared task that each falls in.
TOPICS = {
    topic: category
    for category, topics in {
        "general": "overall",
        "location": "location",
        "price": "price",
        "service": "booking breakfast drinks food staff wait",
        "structure": "ambience bathroom bed cleanliness climate facilities leisure noise parking "
        "room upkeep view wifi",
        OTHERS: "safety sights",
    }.items()
    for topic in topics.split()
}

#: The norm of a token that the encoder is not to read.
HIDDEN = " "

#: The letters of one token that are read. The rest stay in the text.
MAX_WORD = 40

#: One token, however long.
EMOTICON = r"[:;=]['-]?(?:\)+|\(+(?!\w)|[DdPp/](?![\w/]))|<3(?!\d)"

#: Those of an absent aspect or opinion are both at the start of the quad's other span.
Offsets = tuple[int, int]
Label = int | str


def is_present(where: Offsets) -> bool:
    return where[0] < where[1]


def pair_offsets(aspect: Offsets | None, opinion: Offsets | None) -> tuple[Offsets, Offsets]:
    """The offsets of a quad that may lack one of its spans."""
    start = min(where[0] for where in (aspect, opinion) if where)
    return aspect or (start, start), opinion or (start, start)


class _QuadItems(NamedTuple):
    aspect: Span
    opinion: Span
    category: str
    polarity: str
    score: float


class Quad(_QuadItems):
    """An opinion on an aspect, either of which may be an empty Span.

    `score` estimates the chance that the pair is right. `topic` is None in the shared task's
    scheme. It is no item of the tuple, which unpacks into five.
    """

    topic: str | None = None

    def __repr__(self) -> str:
        return f"{super().__repr__()[:-1]}, topic={self.topic!r})"


class QuadRecord(NamedTuple):
    """A quad by character offsets, which need not fall between tokens."""

    aspect: Offsets
    opinion: Offsets
    category: str
    polarity: str
    score: float = 1.0
    topic: str | None = None


@dataclass
class Review:
    """An annotated text. `aspects` (with their category) and `opinions` include those in quads.

    `groups` name the parts of a corpus that it is scored in, such as its language.
    """

    id: str
    text: str
    quads: list[QuadRecord] = field(default_factory=list)
    aspects: dict[Offsets, str] = field(default_factory=dict)
    opinions: set[Offsets] = field(default_factory=set)
    scheme: str = SHARED_TASK
    box: str | None = None
    groups: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self.quads = list(dict.fromkeys(self.quads))
        for quad in self.quads:
            if is_present(quad.aspect):
                self.aspects.setdefault(quad.aspect, quad.category)
            if is_present(quad.opinion):
                self.opinions.add(quad.opinion)
