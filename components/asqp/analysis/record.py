"""The record of one row: what `asqp analyze` writes and `asqp.Analyzer` yields."""

from collections.abc import Iterator
from typing import Any, NamedTuple, NotRequired, TypedDict

from asqp.schema import Label


class Mention(TypedDict):
    """Words of the record's text. An absent aspect or opinion has none, and `start` = `end`."""

    text: str
    start: int
    end: int


class Aspect(Mention):
    term: str
    category: str
    column: NotRequired[str]


class Quad(TypedDict):
    aspect: Mention
    opinion: Mention
    category: str
    topic: str | None
    polarity: str
    score: float
    column: NotRequired[str]
    box: NotRequired[str]


class Column(TypedDict):
    """Where one of several cells lies in the record's text."""

    name: str
    start: int
    end: int
    status: str
    box: str | None
    language: str | None


class Facts(TypedDict):
    """What the input says about a review, under the same keys whatever the site."""

    id: str | None
    place: str | None
    date: str | None
    rating: float | None
    rating_scale: int | None


class Origin(TypedDict):
    row: int
    file: NotRequired[str]
    sheet: NotRequired[str]


class Record(Origin, Facts):
    language: str | None
    repeat: bool
    text: str
    status: str
    source: dict[str, Any]
    aspects: list[Aspect]
    quads: list[Quad]
    labels: dict[str, Label | None]
    columns: NotRequired[list[Column]]
    error: NotRequired[str]


FACTS = tuple(Facts.__annotations__)


def no_facts() -> Facts:
    return Facts(id=None, place=None, date=None, rating=None, rating_scale=None)


class Part(NamedTuple):
    """One cell to analyse. `box` is "liked" or "disliked" if the site asked for just that."""

    column: str
    text: str
    box: str | None = None


class Entry(NamedTuple):
    """A row that is laid out, and waits to be analysed."""

    origin: Origin
    parts: list[Part]
    source: dict[str, Any]
    facts: Facts
    error: str | None = None


def findings(record: Record) -> Iterator[dict[str, Any]]:
    """The record's quads with their terms, then the aspects that no quad is about.

    The term of an absent aspect is "". An aspect that is in no quad has {} for its opinion.
    """
    terms = {(aspect["start"], aspect["end"]): aspect for aspect in record["aspects"]}
    alone = dict(terms)
    for quad in record["quads"]:
        where = quad["aspect"]["start"], quad["aspect"]["end"]
        alone.pop(where, None)
        yield {**quad, "term": terms[where]["term"] if quad["aspect"]["text"] else ""}
    for aspect in alone.values():
        yield {**aspect, "aspect": aspect, "opinion": {}}
