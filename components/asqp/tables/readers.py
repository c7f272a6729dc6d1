"""Open a file of reviews, by its ending, as one or more tables."""

import io
import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from asqp.analysis.nesting import items_of, rows_of
from asqp.analysis.rows import Row, Table
from asqp.errors import InputError
from asqp.tables.delimited import read_delimited
from asqp.tables.lines import read_lines
from asqp.tables.workbooks import read_workbook

STANDARD_STREAM = Path("-")
WORKBOOKS = ("xlsx", "xls", "xlsb", "ods")
FORMATS = ("csv", "tsv", *WORKBOOKS, "json", "jsonl", "parquet", "txt")
MAX_JSON = 100_000_000  # Characters: unlike JSON Lines, a JSON document is read whole.
_ENDINGS = {"ndjson": "jsonl", "xlsm": "xlsx", "geojson": "json"}


def _json_lines(lines: Iterable[str]) -> Iterator[Any]:
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield json.loads(line)
        except (ValueError, RecursionError) as error:
            if not line.endswith(("\n", "\r")):
                raise InputError(f"Line {number} stops midway: is the file cut short?") from error
            yield Row({"line": line.rstrip("\r\n")}, f"line {number} is not valid JSON")


def _json(stream: BinaryIO) -> Iterator[Row]:
    text = io.StringIO(newline="")
    for line in read_lines(stream, MAX_JSON):
        text.write(line)
        if text.tell() > MAX_JSON:
            raise InputError(
                f"A JSON file can have {MAX_JSON:,} characters: save it as JSON Lines."
            )
    return rows_of(items_of(json.loads(text.getvalue())))


def _parquet(stream: BinaryIO) -> Table:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    def coarse(kind: Any) -> Any:
        """Python's times hold no nanoseconds, so pyarrow would need pandas for them."""
        if pa.types.is_struct(kind):
            return pa.struct([field.with_type(coarse(field.type)) for field in kind])
        if pa.types.is_list(kind) or pa.types.is_large_list(kind):
            return pa.large_list(coarse(kind.value_type))
        if getattr(kind, "unit", None) != "ns":
            return kind
        if pa.types.is_timestamp(kind):
            return pa.timestamp("us", kind.tz)
        return pa.duration("us") if pa.types.is_duration(kind) else pa.time64("us")

    file = ParquetFile(stream)
    schema = pa.schema(coarse(pa.struct(file.schema_arrow)))
    items = (batch.cast(schema, safe=False).to_pylist() for batch in file.iter_batches(1000))
    rows = rows_of(chain.from_iterable(items))
    return Table.of(rows, () if file.metadata.num_rows else schema.names)


def _tables(stream: BinaryIO, kind: str, asked: Sequence[str], notes: list[str]) -> list[Table]:
    if kind in (*WORKBOOKS, "parquet") and not stream.seekable():
        stream = io.BytesIO(stream.read())
    if kind in WORKBOOKS:
        return read_workbook(stream, asked, notes)
    if kind == "parquet":
        return [_parquet(stream)]
    if kind == "json":
        return [Table.of(_json(stream))]
    if kind == "jsonl":
        return [Table.of(rows_of(_json_lines(read_lines(stream))))]
    if kind == "txt":
        lines = (line.rstrip("\r\n") for line in read_lines(stream))
        return [Table.of((Row({"text": line}) for line in lines if line.strip()), ["text"])]
    return [read_delimited(read_lines(stream), asked)]


@contextmanager
def naming(path: Path | str) -> Iterator[None]:
    """Put the file's name on whatever goes wrong in reading it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except (MemoryError, FileNotFoundError, PermissionError, IsADirectoryError):
        raise
    except Exception as error:  # Each parser has its own ways to say that a file is damaged.
        raise InputError(f"{path} is damaged, cut short or of another format: {error}") from error


def _named(path: Path, rows: Iterator[Row]) -> Iterator[Row]:
    with naming(path):
        yield from rows


@contextmanager
def open_tables(
    path: Path, asked: Sequence[str] = (), kind: str | None = None, notes: list[str] | None = None
) -> Iterator[list[Table]]:
    """The tables in a file, or in standard input for "-".

    `asked` are columns known to be there. `notes` gains a line for each sheet that is left out.
    """
    ending = "txt" if path == STANDARD_STREAM else path.suffix
    kind = (kind or ending).lower().lstrip(".")
    kind = _ENDINGS.get(kind, kind)
    if kind not in FORMATS:
        raise InputError(f"{path}: the format '{kind}' is not one of {', '.join(FORMATS)}.")
    source = sys.stdin.fileno() if path == STANDARD_STREAM else path
    with open(source, "rb", closefd=path != STANDARD_STREAM) as stream:
        with naming(path):
            tables = _tables(stream, kind, asked, [] if notes is None else notes)
            if not tables or not tables[0].columns:
                first = next(tables[0].rows, None) if tables else None
                cause = f"No record can be read: {first.error}." if first and first.error else None
                raise InputError(cause or "There are no rows to read.")
        for table in tables:
            table.rows = _named(path, table.rows)
        yield tables
