"""Read back the results that `asqp analyze` saved."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from asqp.errors import InputError
from asqp.tables.findings import Record, findings
from asqp.tables.readers import naming
from asqp.tables.writers import JSON_COLUMNS

_KEYS = {"row", "text", "status", "source", "aspects", "quads", "labels"}


def _parquet(path: Path) -> Iterator[Record]:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(path)
    mixed = json.loads((file.schema_arrow.metadata or {}).get(JSON_COLUMNS, "[]"))
    for batch in file.iter_batches(1000):
        for row in batch.to_pylist():
            record = {key: value for key, value in row.items() if value is not None}
            source = record.setdefault("source", {})
            source |= {name: json.loads(source[name]) for name in mixed}
            record["labels"] = {k: v for k, v in record.get("labels", {}).items() if v is not None}
            yield record


def _json_lines(path: Path) -> Iterator[Record]:
    with path.open(encoding="utf-8-sig", newline="\n") as file:
        yield from map(json.loads, filter(str.strip, file))


class Results:
    """The records in .jsonl or .parquet files. It can be read more than once."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self.paths = paths

    def __iter__(self) -> Iterator[Record]:
        for path in self.paths:
            with naming(path):
                reader = {".jsonl": _json_lines, ".parquet": _parquet}.get(path.suffix.lower())
                if reader is None:
                    raise InputError("Saved results end in .jsonl or .parquet.")
                for number, record in enumerate(reader(path), 1):
                    if not (isinstance(record, dict) and set(record) >= _KEYS):
                        raise InputError(f"Record {number} is not a result of `asqp analyze`.")
                    list(findings(record))  # A record edited out of shape fails here, by name.
                    yield record
