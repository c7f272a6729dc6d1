"""Read back the results that `asqp analyze` saved."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any, cast

from asqp.analysis import headings
from asqp.analysis.facts import Choices, FactColumns
from asqp.analysis.record import Record, findings, no_facts
from asqp.analysis.repeats import Repeats
from asqp.errors import InputError
from asqp.tables.readers import naming
from asqp.tables.writers import JSON_COLUMNS

_KEYS = {"row", "text", "status", "source", "aspects", "quads", "labels"}
_OPTIONAL = {"file", "sheet", "columns", "error", "column", "box"}


def _parquet(path: Path) -> Iterator[Any]:
    """Parquet gives every row every key: those that a record lacked are null."""
    from pyarrow.parquet import ParquetFile

    def present(row: dict[str, Any]) -> dict[str, Any]:
        return {k: value for k, value in row.items() if value is not None or k not in _OPTIONAL}

    file = ParquetFile(path)
    mixed = json.loads((file.schema_arrow.metadata or {}).get(JSON_COLUMNS, "[]"))
    for batch in file.iter_batches(1000):
        for record in map(present, batch.to_pylist()):
            source = record.setdefault("source", {})
            source |= {name: json.loads(source[name]) for name in mixed}
            for key in record.keys() & {"aspects", "quads"}:
                record[key] = list(map(present, record[key]))
            statuses = [part["status"] for part in record.get("columns") or [record]]
            record["labels"] = record.get("labels", {}) if "ok" in statuses else {}
            yield record


def _json_lines(path: Path) -> Iterator[Any]:
    with path.open(encoding="utf-8-sig", newline="\n") as file:
        yield from map(json.loads, filter(str.strip, file))


def _read(path: Path) -> Iterator[Any]:
    reader = {".jsonl": _json_lines, ".parquet": _parquet}.get(path.suffix.lower())
    if reader is None:
        raise InputError("Saved results end in .jsonl or .parquet.")
    for number, record in enumerate(reader(path), 1):
        if not (isinstance(record, dict) and set(record) >= _KEYS):
            raise InputError(f"Record {number} is not a result of `asqp analyze`.")
        record["source"] = record["source"] or {}
        list(findings(cast(Record, record)))  # A record edited out of shape fails here, by name.
        yield record


def _upgrade(record: Any) -> None:
    """Give a record of 0.1.0 the keys that came after it."""
    record |= {**no_facts(), "language": None}
    for column in record.get("columns", ()):
        column |= {"box": headings.box_of(column["name"]), "language": None}
    for quad in record["quads"]:
        quad["topic"] = None
        if box := headings.box_of(quad.get("column", "")):
            quad["box"] = box


def _refilled(records: Iterable[Any], choices: Choices) -> Iterator[Record]:
    for _, table in groupby(records, lambda record: (record.get("file"), record.get("sheet"))):
        sample = list(islice(table, 1000))
        sources = [record["source"] for record in sample]
        facts = FactColumns(list(dict.fromkeys(chain(*sources))), sources, choices)
        for record in chain(sample, table):  # noqa: B031
            old = "repeat" not in record
            if old:
                _upgrade(record)
            if old or choices != Choices():
                record |= facts.read(record["source"])
            yield record


class Results:
    """The records in .jsonl or .parquet files of any release. It can be read more than once."""

    def __init__(self, paths: Sequence[Path], choices: Choices | None = None) -> None:
        self.paths, self.choices = paths, choices or Choices()

    def __iter__(self) -> Iterator[Record]:
        repeats = Repeats()
        for path in self.paths:
            with naming(path):
                for record in _refilled(_read(path), self.choices):
                    if len(self.paths) > 1:
                        record.setdefault("file", str(path))
                    yield repeats.mark(record)
