"""What a record of `asqp analyze` says, one finding at a time."""

from collections.abc import Iterator
from typing import Any

Record = dict[str, Any]


def findings(record: Record) -> Iterator[Record]:
    """The record's quads with their terms, then the aspects that no quad is about."""
    terms = {(aspect["start"], aspect["end"]): aspect for aspect in record["aspects"]}
    alone = dict(terms)
    for quad in record["quads"]:
        where = quad["aspect"]["start"], quad["aspect"]["end"]
        alone.pop(where, None)
        yield {**quad, "term": terms[where]["term"]}
    for aspect in alone.values():
        yield {**aspect, "aspect": aspect, "opinion": {}}
