"""Open a file of reviews, by its ending, as one or more tables."""

import io
import json
import re
import sys
import zipfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

import chardet

from asqp.analysis import headings
from asqp.errors import InputError
from asqp.tables.delimited import read_delimited
from asqp.tables.table import MAX_CELL, Row, Table, from_grid, names_text, plain

STANDARD_STREAM = Path("-")
FORMATS = ("csv", "tsv", "xlsx", "json", "jsonl", "parquet", "txt")
MAX_JSON = 100_000_000  # Characters: unlike JSON Lines, a JSON document is read whole.
MAX_WORKBOOK = 1_000_000_000  # Bytes, unpacked.
MAX_SHARED_TEXT = 400_000_000  # Bytes: this part of a workbook is read whole.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
_SAMPLE_BYTES = 4_000_000
_SAMPLE_RECORDS = 1000
_NOT_TEXT = re.compile("[\ud800-\udfff]")


def _text(stream: BinaryIO) -> io.TextIOWrapper:
    buffered = io.BufferedReader(stream, _SAMPLE_BYTES)  # type: ignore[type-var]
    found = chardet.detect(
        buffered.peek(),
        max_bytes=_SAMPLE_BYTES,
        include_encodings=_ENCODINGS,
        no_match_encoding="utf-8",
    )
    if found["encoding"] is None:
        raise InputError("This is not a text file. Is its ending right?")
    return io.TextIOWrapper(buffered, found["encoding"], "surrogateescape", newline="")


def _lines(stream: BinaryIO) -> Iterator[str]:
    text = _text(stream)
    for number, line in enumerate(iter(lambda: text.readline(MAX_CELL + 1), ""), 1):
        if len(line) > MAX_CELL:
            raise InputError(f"Line {number} is longer than {MAX_CELL:,} characters.")
        yield line


def _from_records(rows: Iterator[Row]) -> Table:
    sample = list(islice(rows, _SAMPLE_RECORDS))
    columns = dict.fromkeys(name for row in sample if not row.error for name in row.cells)
    if sample and sample[0].error and not columns:
        raise InputError(f"No record can be read: {sample[0].error}.")
    return Table(list(columns), chain(sample, rows))


def _record(value: Any) -> Row:
    if isinstance(value, dict):
        return Row(plain(value))
    if value is None or isinstance(value, str):
        return Row({"text": value})
    return Row({"line": plain(value)}, "a record is neither an object nor a string")


def _json_lines(lines: Iterable[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield _record(json.loads(line))
        except (ValueError, RecursionError) as error:
            if not line.endswith(("\n", "\r")):
                raise InputError(f"Line {number} stops midway: is the file cut short?") from error
            yield Row({"line": line.rstrip("\r\n")}, f"line {number} is not valid JSON")


def _json(stream: BinaryIO) -> Iterator[Row]:
    """A list of reviews, bare or inside one object, or an object of reviews by id."""
    text = _text(stream).read(MAX_JSON + 1)
    if len(text) > MAX_JSON:
        raise InputError(f"A JSON file can have {MAX_JSON:,} characters: save it as JSON Lines.")
    data = json.loads(text)
    if isinstance(data, dict):
        if data and all(isinstance(value, dict) for value in data.values()):
            return (_record({"id": key, **value}) for key, value in data.items())
        lists = [key for key, value in data.items() if isinstance(value, list) and value]
        if len(lists) == 1 and not any(
            isinstance(data[k], str) and names_text([k], headings.TEXT) for k in data
        ):
            data = data[lists[0]]
    return map(_record, data if isinstance(data, list) else [data])


def _excel_value(cell: Any) -> Any:
    value = cell.value
    if isinstance(value, str) and "_x" in value:
        from openpyxl.utils.escape import unescape

        return unescape(value)  # Excel writes a carriage return as _x000D_.
    if type(value) is int and re.fullmatch("00+", cell.number_format):
        return str(value).zfill(len(cell.number_format))  # An id shown with leading zeros.
    return plain(value)


def _workbook(stream: BinaryIO, names: Collection[str]) -> list[Table]:
    """Each sheet that has a review column, or else the first that has anything."""
    import openpyxl

    parts = zipfile.ZipFile(stream).infolist()
    shared = sum(part.file_size for part in parts if "worksheets/" not in part.filename)
    if sum(part.file_size for part in parts) > MAX_WORKBOOK or shared > MAX_SHARED_TEXT:
        raise InputError(
            f"The workbook unpacks to over {MAX_WORKBOOK // 10**6} MB, or over "
            f"{MAX_SHARED_TEXT // 10**6} MB of text: save it as CSV."
        )
    tables = []
    for sheet in openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets:
        sheet.reset_dimensions()  # Some programs state a wrong size, which would hide rows.
        grid = ([_excel_value(cell) for cell in row] for row in sheet.iter_rows())
        tables.append(from_grid(grid, names, strict=False))
        tables[-1].sheet = sheet.title
    tables = [table for table in tables if table.columns] or tables
    return [table for table in tables if names_text(table.columns, names)] or tables[:1]


def _parquet(stream: BinaryIO) -> Table:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(stream)
    rows = (Row(plain(row)) for batch in file.iter_batches(1000) for row in batch.to_pylist())
    return Table(file.schema_arrow.names, rows)


def _tables(stream: BinaryIO, kind: str, asked: Sequence[str]) -> list[Table]:
    if kind in ("xlsx", "parquet") and not stream.seekable():
        stream = io.BytesIO(stream.read())
    if kind == "xlsx":
        return _workbook(stream, headings.text_names(asked))
    if kind == "parquet":
        return [_parquet(stream)]
    if kind == "json":
        return [_from_records(_json(stream))]
    if kind == "jsonl":
        return [_from_records(_json_lines(_lines(stream)))]
    if kind == "txt":
        lines = (line.rstrip("\r\n") for line in _lines(stream))
        return [Table(["text"], (Row({"text": line}) for line in lines if line.strip()))]
    return [read_delimited(_lines(stream), headings.text_names(asked))]


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name on whatever goes wrong in reading it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except (MemoryError, FileNotFoundError, PermissionError, IsADirectoryError):
        raise
    except Exception as error:  # Each parser has its own ways to say that a file is damaged.
        raise InputError(f"{path} is damaged, cut short or of another format: {error}") from error


def _checked(path: Path, rows: Iterator[Row]) -> Iterator[Row]:
    with naming(path):
        for row in rows:
            cells = json.dumps(row.cells, ensure_ascii=False)
            if _NOT_TEXT.search(cells):
                row = Row(json.loads(_NOT_TEXT.sub("\ufffd", cells)), "bytes in another encoding")
            yield row


@contextmanager
def open_tables(
    path: Path, asked: Sequence[str] = (), kind: str | None = None
) -> Iterator[list[Table]]:
    """The tables in a file, or in standard input for "-". `asked` are columns known to be there."""
    ending = "txt" if path == STANDARD_STREAM else path.suffix.lower().lstrip(".")
    kind = kind or {"ndjson": "jsonl", "xlsm": "xlsx"}.get(ending, ending)
    if kind not in FORMATS:
        raise InputError(f"{path}: the format '{kind}' is not one of {', '.join(FORMATS)}.")
    source = sys.stdin.fileno() if path == STANDARD_STREAM else path
    with open(source, "rb", closefd=path != STANDARD_STREAM) as stream:
        with naming(path):
            tables = _tables(stream, kind, asked)
            if not tables[0].columns:
                raise InputError("There are no rows to read.")
        for table in tables:
            table.rows = _checked(path, table.rows)
        yield tables
