"""Annotated corpora as they are published: ASQP-PT JSON and OpeNER JSON."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from asqp.errors import InputError
from asqp.language.terms import usual_spellings
from asqp.schema import (
    BOXES,
    COMPLETE,
    NO_CATEGORY,
    OTHERS,
    TOPICS,
    Offsets,
    QuadRecord,
    Review,
    is_present,
    pair_offsets,
)


def checked_offsets(text: str, start: Any, end: Any, term: str | None) -> Offsets:
    if not (isinstance(start, int) and isinstance(end, int)):
        raise ValueError(f"offsets {start!r} and {end!r} are not both integers")
    if not 0 <= start < end <= len(text):
        raise ValueError(f"offsets {start}-{end} are not inside the text")
    if not text[start:end].strip():
        raise ValueError(f"offsets {start}-{end} hold only white space")
    if term is not None and text[start:end] != term:
        raise ValueError(f"offsets {start}-{end} hold {text[start:end]!r}, not {term!r}")
    return start, end


def _string(record: dict[str, Any], key: str, default: str | None = None) -> str:
    value = record[key] if default is None else record.get(key) or default
    if not isinstance(value, str):
        raise ValueError(f"'{key}' is not a string")
    return value


def _asqp_review(key: str, record: dict[str, Any]) -> Review:
    text, quads, aspects = _string(record, "text"), [], {}

    def where(span: dict[str, Any] | None) -> Offsets | None:
        if span is None:
            return None
        start, end = span["location"]
        return checked_offsets(text, start, end, span.get("term"))

    for item in record["annotations"]:
        aspect, opinion = where(item.get("aspect")), where(item.get("sentiment"))
        topic = _string(item, "topic", "") or None
        category = _string(item, "category", TOPICS.get(topic, OTHERS) if topic else NO_CATEGORY)
        if not (aspect or opinion):
            raise ValueError("an annotation has neither 'aspect' nor 'sentiment'")
        if aspect and not (opinion or item.get("polarity")):
            aspects[aspect] = category
        else:
            polarity, score = _string(item, "polarity"), float(item.get("score", 1))
            spans = pair_offsets(aspect, opinion)
            quads.append(QuadRecord(*spans, category, polarity, score, topic))
    box = _string(record, "box", "") or None
    if box not in (None, *BOXES):
        raise ValueError(f"its box is {box!r}, not 'liked' or 'disliked'")
    return Review(key, text, quads, aspects, box=box, groups=tuple(record.get("groups", ())))


def _opener_review(key: str, record: dict[str, Any]) -> Review:
    text, quads = _string(record, "text"), []

    def where(parts: list[list[str]]) -> Offsets:
        """A span in several pieces is read from its first word to its last."""
        bounds = [int(bound) for piece in parts[1] for bound in piece.split(":")]
        return checked_offsets(text, min(bounds), max(bounds), None)

    for item in record["opinions"]:
        aspect = where(item["Target"]) if item["Target"][1] else None
        spans = pair_offsets(aspect, where(item["Polar_expression"]))
        quads.append(QuadRecord(*spans, NO_CATEGORY, _string(item, "Polarity")))
    return Review(key, text, quads)


def parse_records(
    path: Path, records: Iterable[tuple[str, Any]], parse: Callable
) -> Iterator[Review]:
    for key, record in records:
        try:
            yield parse(key, record)
        except (ValueError, KeyError, TypeError, IndexError, AttributeError, SyntaxError) as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else error
            raise InputError(f"{path}, record {key}: {cause}") from error


def _unique(path: Path, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).most_common(1):
        if count > 1:
            raise InputError(f"{path}: '{key}' appears {count} times")
    return dict(pairs)


def _in_one_scheme(reviews: Iterable[Review]) -> list[Review]:
    """A corpus is in the complete scheme if any of its quads has a topic or lacks a span."""
    reviews = list(reviews)
    quads = (quad for review in reviews for quad in review.quads)
    if any(q.topic or not (is_present(q.aspect) and is_present(q.opinion)) for q in quads):
        for review in reviews:
            review.scheme = COMPLETE
    return reviews


def relabel(review: Review, new: Callable[[str], str], fields: Sequence[str]) -> Review:
    """A copy with the `new` label for each of its quads' `fields`, and its aspects' categories."""
    quads = [
        quad._replace(**{x: new(getattr(quad, x)) for x in fields if getattr(quad, x) is not None})  # type: ignore[arg-type]
        for quad in review.quads
    ]
    aspects = {k: new(x) if "category" in fields else x for k, x in review.aspects.items()}
    return replace(review, aspects=aspects, quads=quads)


def unify_labels(*groups: Sequence[Review]) -> list[list[Review]]:
    """Respell labels alike, so that "pos " is not a class beside "POS"."""
    fields = ("category", "polarity", "topic")
    labels = [getattr(q, x) for review in chain(*groups) for q in review.quads for x in fields]
    labels += [label for review in chain(*groups) for label in review.aspects.values()]
    usual = usual_spellings(label for label in labels if label is not None)
    return [[relabel(review, usual.__getitem__, fields) for review in group] for group in groups]


def read_reviews_by_id(path: Path, records: dict[str, Any]) -> list[Review]:
    return _in_one_scheme(parse_records(path, records.items(), _asqp_review))


def read_json_corpus(path: Path) -> list[Review]:
    """Read ASQP-PT JSON (an object of reviews by id) or OpeNER JSON (a list of sentences)."""
    try:
        data = json.loads(path.read_bytes(), object_pairs_hook=lambda pairs: _unique(path, pairs))
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is not valid JSON: {error}") from error
    if isinstance(data, dict):
        return read_reviews_by_id(path, data)
    if not isinstance(data, list) or not all(isinstance(record, dict) for record in data):
        raise InputError(f"{path} is neither ASQP-PT JSON nor OpeNER JSON")
    records = [(str(record.get("sent_id", i)), record) for i, record in enumerate(data, 1)]
    return _in_one_scheme(parse_records(path, records, _opener_review))
