"""From rows of a table to the plain records of `asqp analyze`."""

import threading
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, islice, tee
from typing import Any, NamedTuple

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Span

from asqp import annotations
from asqp.errors import InputError
from asqp.language import is_foreign
from asqp.pipeline.classifier import label_texts
from asqp.schema import ASPECTS
from asqp.tables.findings import Record

#: From the status that says least about a row to the one that says most.
_PRECEDENCE = ("empty", "other_language", "ok", "too_long", "error")
_LOCK = threading.Lock()


class Task(NamedTuple):
    """One row to analyse. `place` has its number and, if there are several, its file and sheet."""

    place: dict[str, Any]
    texts: dict[str, str]
    source: dict[str, Any]
    error: str | None = None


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


def _statuses(nlp: Language, task: Task) -> dict[str, str]:
    if task.error:
        return dict.fromkeys(task.texts, "error")
    lang, statuses = str(nlp.lang), {}
    for column, text in task.texts.items():
        if len(text) > nlp.max_length:
            statuses[column] = "too_long"
        elif not text.strip():
            statuses[column] = "empty"
        else:
            statuses[column] = "other_language" if is_foreign(text, lang) else "ok"
    return statuses


def _findings(doc: Doc, shift: int, extra: dict[str, str]) -> tuple[list[Record], list[Record]]:
    """A Doc's aspects and quads, for a text that starts `shift` characters into the record's."""

    def mention(span: Span) -> Record:
        return {"text": span.text, "start": span.start_char + shift, "end": span.end_char + shift}

    aspects = [
        {**mention(span), "term": annotations.get_term(span), "category": span.label_, **extra}
        for span in doc.spans.get(ASPECTS, ())
    ]
    quads = [
        {
            "aspect": mention(quad.aspect),
            "opinion": mention(quad.opinion),
            "category": quad.category,
            "polarity": quad.polarity,
            "score": quad.score,
            **extra,
        }
        for quad in annotations.get_quads(doc)
    ]
    return aspects, quads


def _record(task: Task, statuses: dict[str, str], docs: Iterable[Doc]) -> Record:
    """With several columns, `text` has them one to a line, and `columns` says where each is."""
    status = max(statuses.values(), key=_PRECEDENCE.index)
    text = "\n".join(filter(None, task.texts.values()))
    record = {**task.place, "text": text, "status": status, "source": task.source}
    record |= {"aspects": [], "quads": [], "labels": {}}
    several, shift, columns, remaining = len(task.texts) > 1, 0, [], iter(docs)
    for column, cell in task.texts.items():
        if statuses[column] == "ok":
            doc = next(remaining)
            aspects, quads = _findings(doc, shift, {"column": column} if several else {})
            record["aspects"] += aspects
            record["quads"] += quads
            record["labels"] = annotations.get_labels(doc)
        start = min(shift, len(text))
        columns.append(
            {"name": column, "start": start, "end": start + len(cell), "status": statuses[column]}
        )
        shift += len(cell) + bool(cell)
    if several:
        record["columns"] = columns
    if task.error:
        record["error"] = task.error
    return record


def _analyze(nlp: Language, tasks: Sequence[Task]) -> list[Record]:
    # Lazily, so that languages are checked and records are made while the encoder's threads work.
    ahead, behind = tee(_statuses(nlp, task) for task in tasks)

    def readable(task: Task, statuses: dict[str, str]) -> list[str]:
        return [text for column, text in task.texts.items() if statuses[column] == "ok"]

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
            record["labels"] = labels
    return records


def _analyze_safely(nlp: Language, tasks: Sequence[Task]) -> list[Record]:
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


def analyze_batch(model: str, tasks: Sequence[Task]) -> list[Record]:
    """The unit of work here, in a worker process or on a cluster. A process loads `model` once."""
    with _LOCK:  # A Dask worker has several threads, and a memory zone is for one.
        return _analyze_safely(load_model(model), tasks)
