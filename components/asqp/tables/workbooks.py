"""The sheets of an Excel or OpenDocument workbook."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from asqp.analysis.rows import Merged, Table, plain
from asqp.errors import InputError
from asqp.tables.grid import TOP, filled, from_grid

MAX_WORKBOOK = 1_000_000_000  # Bytes, unpacked.
MAX_SHARED_TEXT = 400_000_000  # Bytes.


def check_size(archive: zipfile.ZipFile) -> None:
    parts = archive.infolist()
    shared = sum(part.file_size for part in parts if "worksheets/" not in part.filename)
    if sum(part.file_size for part in parts) > MAX_WORKBOOK or shared > MAX_SHARED_TEXT:
        raise InputError(
            f"The workbook unpacks to over {MAX_WORKBOOK // 10**6} MB, or over "
            f"{MAX_SHARED_TEXT // 10**6} MB of text: save it as CSV."
        )


def _padded_columns(stream: BinaryIO, archive: zipfile.ZipFile) -> dict[tuple[str, int], int]:
    """The digits of each column that shows ids with leading zeros. Calamine has no formats."""
    styles = archive.read("xl/styles.xml") if "xl/styles.xml" in archive.namelist() else b""
    if not re.search(rb'formatCode="00+"', styles):
        return {}
    import openpyxl

    return {
        (sheet.title, cell.column - 1): len(cell.number_format)
        for sheet in openpyxl.load_workbook(stream, read_only=True).worksheets
        for row in sheet.iter_rows(max_row=TOP)
        for cell in row
        if re.fullmatch("00+", cell.number_format or "")
    }


def _value(cell: Any, digits: int | None) -> Any:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**63:
        return str(int(cell)).zfill(digits) if digits else int(cell)
    return plain(cell)


def _grid(sheet: CalamineSheet, merges: bool, padded: dict[tuple[str, int], int]) -> Iterator[list]:
    """A cell merged downwards has its value in each row."""
    left = sheet.start[1] if sheet.start else 0
    digits = [padded.get((sheet.name, left + i)) for i in range(sheet.width)]
    ends = {start: end[0] for start, end in sheet.merged_cell_ranges} if merges else {}
    carried: dict[int, tuple[int, Any]] = {}
    for number, row in enumerate(sheet.iter_rows(empty_as_none=True)):
        if row.count(None) == len(row):
            continue
        cells = list(map(_value, row, digits))
        for i, cell in enumerate(cells if ends else ()):
            if (number, left + i) in ends:
                carried[i] = ends[number, left + i], Merged(cell) if isinstance(cell, str) else cell
            elif i in carried and number <= carried[i][0] and not filled([cell]):
                cells[i] = carried[i][1]
        yield cells


def read_workbook(stream: BinaryIO, asked: Sequence[str], notes: list[str]) -> list[Table]:
    """Each visible sheet that has anything."""
    padded, merges = {}, True
    if zipfile.is_zipfile(stream):
        archive = zipfile.ZipFile(stream)
        check_size(archive)
        padded, merges = _padded_columns(stream, archive), "content.xml" not in archive.namelist()
    stream.seek(0)
    tables = []
    with CalamineWorkbook.from_filelike(stream) as book:
        for about in book.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                notes.append(f"The hidden sheet {about.name!r} is left out.")
            elif about.typ == SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=merges)
                tables.append(from_grid(_grid(sheet, merges, padded), asked, strict=False))
                tables[-1].sheet = about.name
    return [table for table in tables if table.columns]
