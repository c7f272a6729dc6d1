"""The XLSX workbook: a summary, the reviews and the quads."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from asqp.analysis.record import Record, findings
from asqp.errors import InputError
from asqp.report.words import Words
from asqp.schema import NEGATIVE, NEUTRAL, POSITIVE
from asqp.tables.flat import FINDING_COLUMNS, ReviewColumns, finding_cells
from asqp.tables.summary import STATUSES, Summary, Tally, tone

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
_PART = 16_000  # Characters. Excel's 32,767 are UTF-16 units, of which an emoji takes two.
_EXACT = 10**15  # Excel keeps 15 digits of a number.
_WIDTHS = {"text": 80, "term": 22, "aspect": 22, "opinion": 30, "file": 24, "column": 22}


class _Sheet:
    """A table with a filter. At Excel's last row, it goes on in another sheet."""

    def __init__(self, book: "_Book", name: str, header: Sequence[str]) -> None:
        if len(header) > MAX_COLUMNS:
            raise InputError(f"Excel holds {MAX_COLUMNS:,} columns: write .jsonl or .parquet.")
        self.book, self.name, self.header, self.count = book, name, header, 0
        self._start()

    def _start(self) -> None:
        self.count += 1
        name = self.name if self.count == 1 else f"{self.name} {self.count}"
        self.sheet, self.row = self.book.file.add_worksheet(name), 0
        self.sheet.freeze_panes(1, 0)
        for column, title in enumerate(self.header):
            self.sheet.set_column(
                column, column, _WIDTHS.get(title, min(max(len(title) + 4, 11), 30))
            )
        self.append(self.header, self.book.heading)

    def append(self, cells: Sequence[Any], style: Any = None) -> None:
        if self.row == MAX_ROWS:
            self.finish()
            self._start()
        self.book.write(self.sheet, self.row, cells, style)
        self.row += 1

    def finish(self) -> None:
        self.sheet.autofilter(0, 0, self.row - 1, len(self.header) - 1)


class _Book:
    def __init__(self, path: Path, words: Words) -> None:
        options = {"constant_memory": True, "tmpdir": str(path.parent), "use_zip64": True}
        self.file, self.words = Workbook(path, options), words
        self.heading = self.file.add_format({"bold": True, "bg_color": "#E3EAF0", "bottom": 1})
        self.overflow: _Sheet | None = None
        self.long_texts = 0

    def close(self) -> None:
        try:
            self.file.close()
        except FileCreateError as error:
            raise OSError(str(error)) from error

    def _shortened(self, text: str) -> str:
        """Move a text that no cell can hold to its own sheet, in parts, and point to it."""
        self.overflow = self.overflow or _Sheet(
            self, self.words["long_texts"], ["number", "part", "text"]
        )
        self.long_texts += 1
        for part, start in enumerate(range(0, len(text), _PART), 1):
            self.overflow.append([self.long_texts, part, text[start : start + _PART]])
        return f"{text[:1000]}… [{self.words['long_texts']}: {self.long_texts}]"

    def write(self, sheet: Any, row: int, cells: Sequence[Any], style: Any = None) -> None:
        """Write by type, so that text never becomes a formula, a link or a number."""
        for column, value in enumerate(cells):
            if value is None or value == "":
                continue
            if isinstance(value, bool):
                sheet.write_boolean(row, column, value, style)
            elif isinstance(value, float) or (isinstance(value, int) and abs(value) < _EXACT):
                sheet.write_number(row, column, value, style)
            else:
                text = str(value)
                if len(text) > _PART and len(text.encode("utf-16-le")) > 2 * 32_767:
                    text = self._shortened(text)
                if text.startswith("<r>") and text.endswith("</r>"):
                    text += " "  # XlsxWriter would take it for rich text, and write it as XML.
                sheet.write_string(row, column, text, style)


def _summary(book: _Book, summary: Summary) -> None:
    words = book.words
    sheet = book.file.add_worksheet(words["summary"])
    sheet.set_column(0, 0, 30)
    sheet.set_column(1, 3, 13)
    sheet.set_column(4, 4, 15, book.file.add_format({"num_format": "0%"}))
    sheet.set_column(5, 6, 45)
    counts = [words["praise"], words["complaints"], words["neutral"], words["praise_share"]]

    def numbers(tally: Tally) -> list[Any]:
        return [tally[POSITIVE], tally[NEGATIVE], tally[NEUTRAL], tally.share]

    def usual(term: str, polarity: str) -> str:
        return ", ".join(f"{word} ({n})" for word, n in summary.usual_opinions(term, polarity, 4))

    tables: list[list[list[Any]]] = [
        [
            [words["status"], words["rows"]],
            *([words.name(s), summary.statuses[s]] for s in STATUSES),
        ],
        [
            [words["category"], *counts],
            *([words.name(name), *numbers(tally)] for name, tally in summary.ranked_categories()),
        ],
        [
            [words["top_aspects"], *counts, words["praised_as"], words["criticised_as"]],
            *(
                [term, *numbers(tally), usual(term, POSITIVE), usual(term, NEGATIVE)]
                for term, tally in summary.ranked_terms(None, 100)
            ),
        ],
    ]
    row = 0
    for table in tables:
        for i, cells in enumerate(table):
            book.write(sheet, row + i, cells, None if i else book.heading)
        row += len(table) + 1


def write_workbook(records: Iterable[Record], path: Path, summary: Summary, language: str) -> None:
    book, columns = _Book(path, Words(language)), ReviewColumns(records)
    _summary(book, summary)
    counted = ["positive_quads", "negative_quads"]
    reviews = _Sheet(book, book.words["reviews"], [*columns.names, *counted, *columns.source_names])
    context = [name for name in summary.context_columns() if name]
    shown = [columns.source_names[list(columns.sources).index(name)] for name in context]
    quads = _Sheet(book, book.words["quads"], [*columns.origin, *FINDING_COLUMNS, *shown])
    for record in records:
        polarities = [tone(quad["polarity"]) for quad in record["quads"]]
        counts = [polarities.count(POSITIVE), polarities.count(NEGATIVE)]
        cells, source = columns.cells(record), columns.source_cells(record)
        reviews.append([*cells, *counts, *source])
        about = [source[list(columns.sources).index(name)] for name in context]
        for finding in findings(record):
            quads.append([*cells[: len(columns.origin)], *finding_cells(finding), *about])
    reviews.finish()
    quads.finish()
    book.close()


def write_table(
    path: Path, name: str, header: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    book = _Book(path, Words("en"))
    sheet = _Sheet(book, name, header)
    for row in rows:
        sheet.append(row)
    sheet.finish()
    book.close()
