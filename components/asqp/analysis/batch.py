"""From a batch of entries to their records, through a pipeline."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span

from asqp import annotations
from asqp.analysis.record import Column, Entry, Mention, Part, Record
from asqp.language import detect, languages_of
from asqp.pipeline.classifier import label_together
from asqp.schema import ASPECTS

#: From the status that says least about a row to the one that says most.
_PRECEDENCE = ("empty", "other_language", "ok", "too_long", "error")
_BATCH_ROWS = 2000
_BATCH_CHARACTERS = 500_000
_SHORT_TITLE = 3  # Words, which leave its language in doubt.


def batches(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    batch: list[Entry] = []
    size = 0
    for entry in entries:
        batch.append(entry)
        size += sum(len(part.text) for part in entry.parts)
        if len(batch) == _BATCH_ROWS or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class _Cell(NamedTuple):
    """A part, with the text of it that is read."""

    part: Part
    text: str
    status: str
    language: str | None = None


def _cell(part: Part, read: list[str], longest: int, main: str | None) -> _Cell:
    """`main` is the language of the row's fullest text, which a few words beside it share."""
    if len(part.text) > longest:
        return _Cell(part, part.text, "too_long")
    if not part.text.strip():
        return _Cell(part, part.text, "empty")
    language, words = detect(part.text, read), len(part.text.split(maxsplit=_SHORT_TITLE))
    short = words <= (1 if part.box else _SHORT_TITLE)
    if main and short and language != main and detect(part.text, [main]) == main:
        language = main
    if language in read:
        return _Cell(part, part.text, "ok", language)
    if part.translation:
        translated = _cell(Part(part.column, part.translation, part.box), read, longest, None)
        if translated.status == "ok":
            return translated
    return _Cell(part, part.text, "other_language", language)


def _cells(entry: Entry, read: list[str], longest: int) -> list[_Cell]:
    fullest = max(entry.parts, key=lambda part: len(part.text))
    main = _cell(fullest, read, longest, None)
    return [main if p is fullest else _cell(p, read, longest, main.language) for p in entry.parts]


def _failed(entry: Entry) -> list[_Cell]:
    return [_Cell(part, part.text, "error") for part in entry.parts]


def _doc(nlp: Language, cell: _Cell) -> Doc:
    doc = nlp.make_doc(cell.text)
    annotations.set_language(doc, cell.language)
    annotations.set_box(doc, cell.part.box)
    return doc


def _add_findings(record: Record, doc: Doc, shift: int, part: Part, several: bool) -> None:
    """Add the aspects and quads of a text that starts `shift` characters into the record's."""

    def mention(span: Span) -> Mention:
        start, text = span.start_char + shift, span.text
        return {"text": text, "start": start, "end": start + len(text)}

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


def _record(entry: Entry, cells: list[_Cell], docs: Iterable[Doc]) -> Record:
    """With several columns, `text` has them one to a line, and `columns` says where each is."""
    text = "\n".join(cell.text for cell in cells if cell.text)
    record: Record = {
        **entry.origin,
        **entry.facts,
        "language": max(cells, key=lambda c: (c.status == "ok", len(c.text.strip()))).language,
        "repeat": False,
        "text": text,
        "status": max((cell.status for cell in cells), key=_PRECEDENCE.index),
        "source": entry.source,
        "aspects": [],
        "quads": [],
        "labels": {},
    }
    several, shift, remaining = len(cells) > 1, 0, iter(docs)
    for part, words, status, language in cells:
        if status == "ok":
            doc = next(remaining)
            _add_findings(record, doc, shift, part, several)
            record["labels"] = annotations.get_labels(doc)
        if several:
            start = min(shift, len(text))
            column = Column(
                name=part.column,
                start=start,
                end=start + len(words),
                status=status,
                box=part.box,
                language=language,
            )
            record.setdefault("columns", []).append(column)
        shift += len(words) + bool(words)
    if entry.error:
        record["error"] = entry.error
    return record


def _analyze(nlp: Language, entries: Sequence[Entry]) -> list[Record]:
    read = languages_of(nlp)
    # Lazily, so that languages are checked and records are made while the encoder's threads work.
    ahead, behind = tee(_failed(e) if e.error else _cells(e, read, nlp.max_length) for e in entries)
    with nlp.memory_zone():  # The batch's new words leave the vocabulary with it.
        docs = iter(nlp.pipe(_doc(nlp, c) for cells in ahead for c in cells if c.status == "ok"))
        records = []
        for entry, cells in zip(entries, behind, strict=True):
            own = [next(docs) for cell in cells if cell.status == "ok"]
            records.append((_record(entry, cells, own), own if len(own) > 1 else None))
        # A row is rated as a whole, and not by its last column.
        wholes = [(record, own) for record, own in records if own]
        rated = label_together(nlp, [own for _, own in wholes])
        for (record, _), labels in zip(wholes, rated, strict=True):
            record["labels"] = labels
    return [record for record, _ in records]


def analyze_batch(nlp: Language, entries: Sequence[Entry]) -> list[Record]:
    """A batch that fails is halved until the row at fault is alone, and that row is marked."""
    try:
        return _analyze(nlp, entries)
    except MemoryError:
        raise
    except Exception as error:
        if len(entries) == 1:
            failed = entries[0]._replace(error=f"{type(error).__name__}: {error}")
            return [_record(failed, _failed(failed), ())]
    half = len(entries) // 2
    return analyze_batch(nlp, entries[:half]) + analyze_batch(nlp, entries[half:])
