"""The project's own labels, which are stored without the reviews' text, joined to that text."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import srsly

from asqp.corpora.published import read_reviews_by_id
from asqp.corpora.sources import LANGUAGES, read_texts
from asqp.corpora.splits import SPLITS
from asqp.errors import InputError
from asqp.language import detect
from asqp.schema import Review


def _record(text: str, box: str, quads: list[Any], key: str, groups: list[str]) -> dict[str, Any]:
    """A review in the layout of `read_json_corpus`. `key` names the quads' third field."""

    def span(where: list[int] | None) -> dict[str, Any] | None:
        return {"term": text[where[0] : where[1]], "location": where} if where else None

    items = [
        {"aspect": span(aspect), "sentiment": span(opinion), key: label, "polarity": polarity}
        for aspect, opinion, label, polarity in quads
    ]
    return {"text": text, "box": box or None, "groups": groups, "annotations": items}


def _joined(
    path: Path, texts: dict[tuple[str, str], Any], key: str
) -> Iterator[tuple[str, str, Any]]:
    """The split, the id and the record of each line."""
    for line in srsly.read_jsonl(path):
        row: Any = texts.get((line["id"], line["box"]))
        if row is None:
            raise InputError(f"{path}: the downloaded files have no text with the id {line['id']}.")
        kind = "booking" if row.source == "booking" else row.type
        groups = [kind, detect(row.text, LANGUAGES)]
        yield (
            row.split,
            f"{row.id}{row.box[:1]}",
            _record(row.text, row.box, line["quads"], key, groups),
        )


def _written(path: Path) -> dict[str, Any]:
    return {
        f"w{i}": _record(
            line["text"], line["box"], line["quads"], "topic", ["written", line["language"]]
        )
        for i, line in enumerate(srsly.read_jsonl(path), 1)
    }


def read_written(path: Path) -> list[Review]:
    """The model-written texts, which are stored with their labels."""
    return read_reviews_by_id(path, _written(path))


def join_labels(labels: Path, assets: Path, output: Path) -> None:
    """Write the corpora of the folder LABELS, with their text from ASSETS, as JSON in OUTPUT.

    The complete scheme is train.json, dev.json and test.json, split by place, with the written
    sentences in train. The reviews labelled in the shared task's scheme are asqp-pt.json.
    """
    texts = {(row.id, row.box): row for row in read_texts(assets).itertuples()}
    files: dict[str, dict[str, Any]] = defaultdict(dict)
    for split, key, record in _joined(labels / "complete.jsonl", texts, "topic"):
        files[split][key] = record
    files["train"] |= _written(labels / "written.jsonl")
    for _, key, record in _joined(labels / "asqp-pt.jsonl", texts, "category"):
        files["asqp-pt"][key] = record
    output.mkdir(parents=True, exist_ok=True)
    for name in (*SPLITS, "asqp-pt"):
        (output / f"{name}.json").write_text(json.dumps(files[name]), encoding="utf-8")
