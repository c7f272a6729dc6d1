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
from asqp.schema import NO_CATEGORY, Offsets, QuadRecord, Review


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

    def where(span: dict[str, Any]) -> Offsets:
        start, end = span["location"]
        return checked_offsets(text, start, end, span.get("term"))

    for item in record["annotations"]:
        aspect, category = where(item["aspect"]), _string(item, "category", NO_CATEGORY)
        if item.get("sentiment") is None:
            aspects[aspect] = category
        else:
            opinion, polarity = where(item["sentiment"]), _string(item, "polarity")
            score = float(item.get("score", 1))
            quads.append(QuadRecord(aspect, opinion, category, polarity, score))
    return Review(key, text, quads, aspects)


def _opener_review(key: str, record: dict[str, Any]) -> Review:
    text, quads, lone = _string(record, "text"), [], set()

    def where(parts: list[list[str]]) -> Offsets:
        """A span in several pieces is read from its first word to its last."""
        bounds = [int(bound) for piece in parts[1] for bound in piece.split(":")]
        return checked_offsets(text, min(bounds), max(bounds), None)

    for item in record["opinions"]:
        opinion = where(item["Polar_expression"])
        if item["Target"][1]:
            polarity = _string(item, "Polarity")
            quads.append(QuadRecord(where(item["Target"]), opinion, NO_CATEGORY, polarity))
        else:
            lone.add(opinion)
    return Review(key, text, quads, opinions=lone)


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


def unify_labels(*groups: Sequence[Review]) -> list[list[Review]]:
    """Respell categories and polarities alike, so that "pos " is not a class beside "POS"."""
    usual = usual_spellings(
        label
        for review in chain(*groups)
        for label in chain(review.aspects.values(), *(quad[2:4] for quad in review.quads))
    )

    def respell(review: Review) -> Review:
        aspects = {where: usual[label] for where, label in review.aspects.items()}
        quads = [
            quad._replace(category=usual[quad.category], polarity=usual[quad.polarity])
            for quad in review.quads
        ]
        return replace(review, aspects=aspects, quads=quads)

    return [list(map(respell, reviews)) for reviews in groups]


def read_json_corpus(path: Path) -> list[Review]:
    """Read ASQP-PT JSON (an object of reviews by id) or OpeNER JSON (a list of sentences)."""
    try:
        data = json.loads(path.read_bytes(), object_pairs_hook=lambda pairs: _unique(path, pairs))
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is not valid JSON: {error}") from error
    if isinstance(data, dict):
        return list(parse_records(path, data.items(), _asqp_review))
    if not isinstance(data, list) or not all(isinstance(record, dict) for record in data):
        raise InputError(f"{path} is neither ASQP-PT JSON nor OpeNER JSON")
    records = [(str(record.get("sent_id", i)), record) for i, record in enumerate(data, 1)]
    return list(parse_records(path, records, _opener_review))
