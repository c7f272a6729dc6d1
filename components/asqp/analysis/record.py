"""The record of one row: what `asqp analyze` writes and `asqp.Analyzer` yields."""

from collections.abc import Iterator, Mapping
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


ORIGIN = ("file", "sheet", "row")
FACTS = tuple(Facts.__annotations__)


class Part(NamedTuple):
    """One cell to analyse. `box` is "liked" or "disliked" if the site asked for just that."""

    column: str
    text: str
    box: str | None = None
    #: Is read in place of `text` if the pipeline knows only the translation's language.
    translation: str | None = None


class Entry(NamedTuple):
    """A row that is laid out, and waits to be analysed."""

    origin: Origin
    parts: list[Part]
    source: dict[str, Any]
    facts: Facts
    error: str | None = None


def entry_of(record: Record) -> Entry:
    """The entry that would give the record's text again."""
    text, columns = record["text"], record.get("columns", ())
    parts = [Part(c["name"], text[c["start"] : c["end"]], c["box"]) for c in columns]
    whole = Part("text", text, next((quad.get("box") for quad in record["quads"]), None))
    origin: Any = {key: value for key, value in record.items() if key in ORIGIN}
    facts: Any = {key: value for key, value in record.items() if key in FACTS}
    return Entry(origin, parts or [whole], record["source"], facts, record.get("error"))


def is_complete(record: Record) -> bool:
    """Whether it has what the shared task's scheme lacks: a topic, or an absent span."""
    return any(
        q["topic"] or not (q["aspect"]["text"] and q["opinion"]["text"]) for q in record["quads"]
    )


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


FINDING_COLUMNS = [
    "term",
    "aspect",
    "opinion",
    "category",
    "topic",
    "polarity",
    "score",
    "column",
    "box",
    "aspect_start",
    "aspect_end",
    "opinion_start",
    "opinion_end",
]


def finding_cells(finding: Mapping[str, Any]) -> list[Any]:
    """An absent aspect or opinion has no words and no offsets."""
    cells = {**finding, "term": finding["term"] or None, "aspect": None, "opinion": None}
    for role in ("aspect", "opinion"):
        if (span := finding[role]).get("text"):
            cells |= {
                role: span["text"],
                f"{role}_start": span["start"],
                f"{role}_end": span["end"],
            }
    return [cells.get(name) for name in FINDING_COLUMNS]
