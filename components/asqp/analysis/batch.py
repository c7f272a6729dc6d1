"""From rows of a table to the plain records of `asqp analyze`."""

import threading
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, islice, tee
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span

from asqp import annotations
from asqp.analysis.record import Column, Entry, Mention, Part, Record
from asqp.errors import InputError
from asqp.language import is_foreign
from asqp.pipeline.classifier import label_texts
from asqp.schema import ASPECTS

#: From the status that says least about a row to the one that says most.
_PRECEDENCE = ("empty", "other_language", "ok", "too_long", "error")
_LOCK = threading.Lock()


@cache
def load_model(name: str) -> Language:
    try:
        nlp = spacy.load(name)
        nlp("ok")  # Weights that are read on first use fail now too.
    except MemoryError:
        raise
    except Exception as error:  # Damaged files raise whatever their parser does.
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise InputError(f"The model {name!r} is missing or damaged: {cause}") from error
    return nlp


def _statuses(nlp: Language, entry: Entry) -> list[str]:
    def status(text: str) -> str:
        if entry.error:
            return "error"
        if len(text) > nlp.max_length:
            return "too_long"
        if not text.strip():
            return "empty"
        return "other_language" if is_foreign(text, str(nlp.lang)) else "ok"

    return [status(part.text) for part in entry.parts]


def _add_findings(record: Record, doc: Doc, shift: int, part: Part, several: bool) -> None:
    """Add the aspects and quads of a text that starts `shift` characters into the record's."""

    def mention(span: Span) -> Mention:
        start = span.start_char + shift
        return {"text": span.text, "start": start, "end": start + len(span.text)}

    column: Any = {"column": part.column} if several else {}
    box: Any = {"box": part.box} if part.box else {}
    record["aspects"] += [
        {**mention(span), "term": annotations.get_term(span), "category": span.label_, **column}
        for span in doc.spans.get(ASPECTS, ())
    ]
    record["quads"] += [
        {
            "aspect": mention(quad.aspect),
            "opinion": mention(quad.opinion),
            "category": quad.category,
            "topic": quad.topic,
            "polarity": quad.polarity,
            "score": quad.score,
            **column,
            **box,
        }
        for quad in annotations.get_quads(doc)
    ]


def _record(entry: Entry, statuses: list[str], docs: Iterable[Doc]) -> Record:
    """With several columns, `text` has them one to a line, and `columns` says where each is."""
    text = "\n".join(part.text for part in entry.parts if part.text)
    record: Record = {
        **entry.origin,
        **entry.facts,
        "language": None,
        "repeat": False,
        "text": text,
        "status": max(statuses, key=_PRECEDENCE.index),
        "source": entry.source,
        "aspects": [],
        "quads": [],
        "labels": {},
    }
    several, shift, remaining = len(entry.parts) > 1, 0, iter(docs)
    for part, status in zip(entry.parts, statuses, strict=True):
        language = None
        if status == "ok":
            doc = next(remaining)
            _add_findings(record, doc, shift, part, several)
            record["labels"] = dict(annotations.get_labels(doc))
            record["language"] = language = doc.lang_
        if several:
            start = min(shift, len(text))
            record.setdefault("columns", []).append(
                Column(
                    name=part.column,
                    start=start,
                    end=start + len(part.text),
                    status=status,
                    box=part.box,
                    language=language,
                )
            )
        shift += len(part.text) + bool(part.text)
    if entry.error:
        record["error"] = entry.error
    return record


def _analyze(nlp: Language, tasks: Sequence[Entry]) -> list[Record]:
    # Lazily, so that languages are checked and records are made while the encoder's threads work.
    ahead, behind = tee(_statuses(nlp, task) for task in tasks)

    def readable(task: Entry, statuses: list[str]) -> list[str]:
        return [part.text for part, s in zip(task.parts, statuses, strict=True) if s == "ok"]

    with nlp.memory_zone():  # The batch's new words leave the vocabulary with it.
        docs = nlp.pipe(chain.from_iterable(map(readable, tasks, ahead)))
        records, cells = [], []
        for task, statuses in zip(tasks, behind, strict=True):
            cells.append(readable(task, statuses))
            records.append(_record(task, statuses, islice(docs, len(cells[-1]))))
        # A row is rated as a whole, and not by its last column.
        wholes = [
            ("\n".join(row), r) for row, r in zip(cells, records, strict=True) if len(row) > 1
        ]
        rated = label_texts(nlp, (text[: nlp.max_length] for text, _ in wholes))
        for labels, (_, record) in zip(rated, wholes, strict=True):
            record["labels"] = dict(labels)
    return records


def _analyze_safely(nlp: Language, tasks: Sequence[Entry]) -> list[Record]:
    """Halve a batch that fails until the row at fault is alone, and mark that row."""
    try:
        return _analyze(nlp, tasks)
    except MemoryError:
        raise
    except Exception as error:
        if len(tasks) == 1:
            failed = tasks[0]._replace(error=f"{type(error).__name__}: {error}")
            return [_record(failed, _statuses(nlp, failed), ())]
    half = len(tasks) // 2
    return _analyze_safely(nlp, tasks[:half]) + _analyze_safely(nlp, tasks[half:])


def analyze_batch(model: str, tasks: Sequence[Entry]) -> list[Record]:
    """The unit of work here, in a worker process or on a cluster. A process loads `model` once."""
    with _LOCK:  # A Dask worker has several threads, and a memory zone is for one.
        return _analyze_safely(load_model(model), tasks)
