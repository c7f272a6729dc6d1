"""The XLSX workbook: a summary, the reviews, the quads, and the report's figures in full."""

from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from asqp.analysis.record import FINDING_COLUMNS, Record, finding_cells, findings
from asqp.report import sheets
from asqp.report.cells import Book, Sheet
from asqp.report.findings import findings_of
from asqp.report.summary import COMPLAINT, PRAISE, Summary, side_of
from asqp.report.words import Words
from asqp.tables.flat import ReviewColumns

#: What a quad's line repeats of its review, for a filter or a pivot table.
_CONTEXT = ("place", "date", "rating", "rating_scale", "language", "repeat")
_WIDTHS = {"term": 22, "aspect": 22, "opinion": 30, "file": 24, "column": 22, "place": 28}


def _write_records(book: Book, records: Iterable[Record]) -> None:
    columns, counted = ReviewColumns(records), ["positive_quads", "negative_quads"]
    header = [*columns.names, *counted, *columns.source_names]
    reviews = Sheet(book, book.words["reviews"], header, _WIDTHS)
    quads = Sheet(
        book, book.words["quads"], [*columns.origin, *FINDING_COLUMNS, *_CONTEXT], _WIDTHS
    )
    context = [columns.names.index(name) for name in _CONTEXT]
    for record in records:
        sides, cells = (
            [side_of(quad["polarity"]) for quad in record["quads"]],
            columns.cells(record),
        )
        counts = [sides.count(PRAISE), sides.count(COMPLAINT)]
        reviews.append([*cells, *counts, *columns.source_cells(record)])
        origin, about = cells[: len(columns.origin)], [cells[i] for i in context]
        for finding in findings(record):
            quads.append([*origin, *finding_cells(finding), *about])
    reviews.finish()
    quads.finish()


def write_workbook(records: Iterable[Record], path: Path, summary: Summary, language: str) -> None:
    found = findings_of(summary, language)
    book, words = Book(path, found.words), found.words
    sheets.write_summary(book, found)
    _write_records(book, records)
    widths = {words[key]: 30 for key in ("place", "topic", "aspect", "opinion")}
    tables = {"places": sheets.comparison, "trend": sheets.trend, "aspects": sheets.aspects}
    for name, rows_of in tables.items():
        rows = rows_of(found)
        if first := next(rows, None):
            header = [words[key] for key in first]
            book.table(
                words[name], header, ([*row.values()] for row in chain([first], rows)), widths
            )
    book.close()


def write_table(
    path: Path, name: str, header: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    book = Book(path, Words("en"))
    book.table(name, header, rows)
    book.close()
