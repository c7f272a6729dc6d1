"""Writing cells to XLSX: by type, in constant memory, and past Excel's limits."""

import datetime
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from asqp.errors import InputError
from asqp.report.words import Words

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
_PART = 16_000  # Characters. Excel's 32,767 are UTF-16 units, of which an emoji takes two.
_EXACT = 10**15  # Excel keeps 15 digits of a number.
_FIRST_DAY = datetime.date(1900, 3, 1)  # Excel's calendar is wrong before it.
_STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True, "font_size": 18, "font_color": "#13293F"},
    "section": {"bold": True, "font_size": 13, "font_color": "#13293F"},
    "note": {"font_color": "#566476"},
    "heading": {
        "bold": True,
        "font_color": "white",
        "bg_color": "#13293F",
        "text_wrap": True,
        "valign": "vcenter",
    },
    "count": {"num_format": "#,##0", "align": "left"},
    "share": {"num_format": "0.0%", "align": "left"},
    "rating": {"num_format": "0.00", "align": "left"},
    "cost": {"num_format": "0.000", "align": "left"},
    "worse": {"font_color": "#A5321F", "bg_color": "#FCE8E3"},
    "better": {"font_color": "#0A6558", "bg_color": "#DCF2ED"},
}


class Styled(NamedTuple):
    """A cell with one of the styles above."""

    value: Any
    style: str


class Sheet:
    """A table with a filter. At Excel's last row, it goes on in another sheet."""

    def __init__(
        self, book: "Book", name: str, header: Sequence[str], widths: dict[str, int] | None = None
    ) -> None:
        if len(header) > MAX_COLUMNS:
            raise InputError(f"Excel holds {MAX_COLUMNS:,} columns: write .jsonl or .parquet.")
        self.book, self.name, self.header, self.count = book, name, header, 0
        self.widths = {"text": 80, **(widths or {})}
        self._start()

    def _start(self) -> None:
        self.count += 1
        name = self.name if self.count == 1 else f"{self.name} {self.count}"
        self.sheet, self.row = self.book.file.add_worksheet(name), 0
        self.sheet.freeze_panes(1, 0)
        for column, title in enumerate(self.header):
            self.sheet.set_column(
                column, column, self.widths.get(title, min(max(len(title) + 4, 12), 24))
            )
        self.append(self.header, "heading")

    def append(self, cells: Sequence[Any], style: str | None = None) -> None:
        if self.row == MAX_ROWS:
            self.finish()
            self._start()
        self.book.write(self.sheet, self.row, cells, style)
        self.row += 1

    def finish(self) -> None:
        self.sheet.autofilter(0, 0, self.row - 1, len(self.header) - 1)


class Book:
    def __init__(self, path: Path, words: Words) -> None:
        options = {"constant_memory": True, "tmpdir": str(path.parent), "use_zip64": True}
        self.file, self.words = Workbook(path, options), words
        styles = _STYLES | {"date": {"num_format": words["date_format"]}}
        self.styles = {name: self.file.add_format(style) for name, style in styles.items()}
        self.overflow: Sheet | None = None
        self.long_texts = 0

    def close(self) -> None:
        try:
            self.file.close()
        except FileCreateError as error:
            raise OSError(str(error)) from error

    def table(
        self,
        name: str,
        header: Sequence[str],
        rows: Iterable[Sequence[Any]],
        widths: dict[str, int] | None = None,
    ) -> None:
        sheet = Sheet(self, name, header, widths)
        for row in rows:
            sheet.append(row)
        sheet.finish()

    def _shortened(self, text: str) -> str:
        """Move a text that no cell can hold to its own sheet, in parts, and point to it."""
        self.overflow = self.overflow or Sheet(
            self, self.words["long_texts"], ["number", "part", "text"]
        )
        self.long_texts += 1
        for part, start in enumerate(range(0, len(text), _PART), 1):
            self.overflow.append([self.long_texts, part, text[start : start + _PART]])
        return f"{text[:1000]}… [{self.words['long_texts']}: {self.long_texts}]"

    def write(self, sheet: Any, row: int, cells: Sequence[Any], style: str | None = None) -> None:
        """Write by type, so that text never becomes a formula, a link or a number."""
        usual = self.styles[style] if style else None
        for column, value in enumerate(cells):
            look = usual
            if isinstance(value, Styled):
                value, look = value.value, self.styles[value.style]
            if value is None or value == "":
                continue
            if isinstance(value, bool):
                sheet.write_boolean(row, column, value, look)
            elif isinstance(value, float) or (isinstance(value, int) and abs(value) < _EXACT):
                sheet.write_number(row, column, value, look)
            elif isinstance(value, datetime.date) and value >= _FIRST_DAY:
                sheet.write_datetime(row, column, value, self.styles["date"])
            else:
                text = str(value)
                if len(text) > _PART and len(text.encode("utf-16-le")) > 2 * 32_767:
                    text = self._shortened(text)
                if text.startswith("<r>") and text.endswith("</r>"):
                    text += " "  # XlsxWriter would take it for rich text, and write it as XML.
                sheet.write_string(row, column, text, look)
