"""The shared task's two CSV layouts, and the choice of a reader for any annotated file."""

import ast
import re
from pathlib import Path
from typing import Any

from asqp.analysis.headings import listing, simplify
from asqp.corpora.published import checked_offsets, parse_records, read_json_corpus
from asqp.errors import InputError
from asqp.schema import Offsets, QuadRecord, Review
from asqp.scoring import TASKS
from asqp.tables.readers import open_tables


def _aspect(text: str, span: dict[str, Any]) -> Offsets:
    return checked_offsets(text, span["start_pos"], span["end_pos"], span["term"])


def _opinion(text: str, words: str, aspect: Offsets) -> Offsets:
    """The files give an opinion no offsets: take the whole-word use nearest its aspect."""
    for pattern in (rf"(?<!\w){re.escape(words.strip())}(?!\w)", re.escape(words.strip())):
        uses = [match.span() for match in re.finditer(pattern, text, re.IGNORECASE) if match[0]]
        if uses:
            return min(uses, key=lambda use: abs(sum(use) - sum(aspect)))
    raise ValueError(f"the opinion {words!r} is not in the text")


def _quads(key: str, row: dict[str, Any]) -> Review:
    text, quads = row["text"], []
    for item in ast.literal_eval(row["target quadruples"]):
        aspect = _aspect(text, item["aspect"])
        opinion = _opinion(text, item["sentiment"], aspect)
        quads.append(QuadRecord(aspect, opinion, item["category"], item["polarity"]))
    return Review(key, text, quads)


def _answers(key: str, row: dict[str, Any]) -> Review:
    text, category = row["text"], row["target aspect category"]
    aspect = _aspect(text, ast.literal_eval(row["aspect"]))
    opinions = [
        _opinion(text, words, aspect) for words in ast.literal_eval(row["target opinion terms"])
    ]
    quads = [QuadRecord(aspect, opinion, category, "") for opinion in opinions]
    return Review(key, text, quads, {aspect: category})


def read_annotated(path: Path) -> tuple[list[Review], tuple[str, ...]]:
    """The reviews in a JSON corpus or a task CSV, and the subtasks that they are gold for."""
    if path.suffix.lower() == ".json":
        return read_json_corpus(path), TASKS
    with open_tables(path, ["text"]) as (table, *_):
        rows = []
        for number, (cells, error) in enumerate(table.rows, 1):
            row = {simplify(name): cell for name, cell in cells.items()}
            rows.append((str(row.get("id") or number), row))
            if error:
                raise InputError(f"{path}, record {rows[-1][0]}: {error}")
    names = set(map(simplify, table.columns))
    if "target quadruples" in names:
        return list(parse_records(path, rows, _quads)), TASKS
    if "target opinion terms" in names:
        return list(parse_records(path, rows, _answers)), ("ote", "acd")
    raise InputError(
        f"{path} has no target_quadruples or target_opinion_terms. {listing(table.columns)}"
    )
