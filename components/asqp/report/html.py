"""One HTML file that works offline.

It holds a few packed columns of numbers, from which its script counts any selection, and the
reviews' text in compressed chunks, which it unpacks only to list or to search them.
"""

import base64
import gzip
import hashlib
import json
from collections.abc import Iterable, Iterator
from itertools import accumulate, islice
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, FileSystemLoader

from asqp.analysis.record import Record
from asqp.report import figures, impact
from asqp.report.findings import Findings, findings_of
from asqp.report.reviews import BANDS, Reviews
from asqp.report.summary import Summary, is_listed

_PAGE = Path(__file__).parent / "page"
_STYLES = ("report.css", "list.css", "print.css")
#: The script's parts, which share one scope.
_PARTS = "data figures words address parts overview topics places trend review list main"
_CHUNK = 200  # Reviews.


def _pack(data: bytes) -> str:
    return base64.b64encode(gzip.compress(data, 4, mtime=0)).decode()


def _pack_json(data: Any) -> str:
    return _pack(json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode())


def _review(record: Record) -> list[Any]:
    """What a list shows of a review. Its offsets count UTF-16 units, as the script's do."""
    text = record["text"]
    units: Any = range(len(text) + 1)
    if len(text.encode("utf-16-le")) > 2 * len(text):
        units = [0, *accumulate(1 + (ord(letter) > 0xFFFF) for letter in text)]
    boxes = [
        [units[cell["start"]], units[cell["end"]], cell["box"]]
        for cell in record.get("columns", ())
        if text[cell["start"] : cell["end"]].strip()
    ]
    spans = [
        [units[end] for span in (q["aspect"], q["opinion"]) for end in (span["start"], span["end"])]
        for q in record["quads"]
    ]
    box = next((quad["box"] for quad in record["quads"] if "box" in quad), None)
    scale = None if record["rating"] is None else record["rating_scale"]
    return [text, record["rating"], scale, boxes or [[0, units[-1], box]], spans]


def _chunks(records: Iterable[Record]) -> Iterator[str]:
    listed = map(_review, filter(is_listed, records))
    while chunk := list(islice(listed, _CHUNK)):
        yield _pack_json(chunk)


def _columns(reviews: Reviews, said: np.ndarray) -> Iterator[tuple[str, str, str]]:
    whole = {
        "order": np.argsort(-reviews.day, kind="stable"),
        "first": np.append(0, np.cumsum(reviews.opinions)),
        "said": said,
    }
    for name in ("counted", "place", "language", "day", "month", "band"):
        whole[name] = getattr(reviews, name)
    for name, values in whole.items():
        yield name, "int", _pack(values.astype("<i4").tobytes())
    yield "rating", "float", _pack(reviews.rating.astype("<f8").tobytes())


def _report(found: Findings) -> dict[str, Any]:
    reviews, aspects, phrases = found.reviews, found.phrases.aspects, found.phrases.phrases
    return {
        "words": found.words,
        "topics": found.topics,
        "verdicts": [i for i, topic in enumerate(reviews.topics) if topic in impact.VERDICTS],
        "places": reviews.places,
        "languages": reviews.languages,
        "dated": bool(reviews.dated.any()),
        "scale": reviews.scale if reviews.scales else None,
        "aspects": {key: [getattr(a, key) for a in aspects] for key in ("topic", "side", "name")},
        "phrases": {key: [getattr(p, key) for p in phrases] for key in ("aspect", "name", "fit")},
        "penalties": {
            "all" if place is None else place: [values.tolist() for values in penalties]
            for place, penalties in found.penalties.items()
        },
        "chunk": _CHUNK,
        "bands": BANDS,
        "enoughRatings": impact.ENOUGH_RATINGS,
        "margin": figures.MARGIN,
        "beyondNoise": figures.BEYOND_NOISE,
        "fewReviews": figures.FEW_REVIEWS,
        "wholePeriod": figures.WHOLE_PERIOD,
        "grains": figures.GRAINS,
    }


def write_html(records: Iterable[Record], path: Path, summary: Summary, language: str) -> None:
    found = findings_of(summary, language)
    parts = [(_PAGE / f"{name}.js").read_text(encoding="utf-8") for name in _PARTS.split()]
    script = "\n".join(['"use strict";', *parts])
    environment = Environment(
        loader=FileSystemLoader(_PAGE), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.get_template("report.html").stream(
        words=found.words,
        styles=_STYLES,
        notes=found.notes(),
        report=_pack_json(_report(found)),
        columns=_columns(found.reviews, found.phrases.said),
        chunks=_chunks(records),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    ).dump(str(path), encoding="utf-8")
