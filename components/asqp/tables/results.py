"""Read back the results that `asqp analyze` saved."""

import datetime
import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby
from pathlib import Path
from typing import Any, cast

from asqp.analysis import headings
from asqp.analysis.contents import Contents, contents_of
from asqp.analysis.facts import Choices, FactColumns
from asqp.analysis.record import FACTS, Record, findings
from asqp.analysis.repeats import Repeats
from asqp.analysis.rows import Row, Table, flatten
from asqp.errors import InputError
from asqp.tables.readers import naming
from asqp.tables.writers import JSON_COLUMNS

_KEYS = {"row", "text", "status", "source", "aspects", "quads", "labels"}
_EMPTY = {"text": str, "source": dict, "aspects": list, "quads": list, "labels": dict}
_OPTIONS = ("date_column", "group_column", "rating_column")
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
        for key, nothing in _EMPTY.items():
            record[key] = nothing() if record[key] is None else record[key]
            if not isinstance(record[key], nothing):
                raise InputError(
                    f"The {key!r} of record {number} is not as `asqp analyze` writes it."
                )
        yield record


def _tables(path: Path) -> Iterator[Iterator[Any]]:
    tables = groupby(_read(path), lambda r: (r.get("file"), r.get("sheet"), "repeat" in r))
    return (table for _, table in tables)


def _upgrade(record: Any) -> None:
    """Give a record of 0.1.0 the keys that came after it."""
    for key in (*FACTS, "language"):
        record.setdefault(key, None)
    for column in record.get("columns", ()):
        column.setdefault("box", headings.hint(column["name"]).box)
        column.setdefault("language", None)
    boxes = {column["name"]: column["box"] for column in record.get("columns", ())}
    for quad in record["quads"]:
        quad.setdefault("topic", None)
        if box := boxes.get(quad.get("column")):
            quad["box"] = box


class _Refill:
    """One table's facts, read from `source` again: those that are asked for, or all for 0.1.0."""

    def __init__(
        self, records: Iterator[Any], choices: Choices, tell: Callable[[str], object]
    ) -> None:
        first = next(records)
        self.keys: Sequence[str] = ()
        self.columns: list[str] = []
        self.found: set[str] = set()
        if "repeat" in first and choices == Choices():
            return
        table = Table.of(Row(record["source"]) for record in chain([first], records))
        columns = [column for column in contents_of(table) if column.filled]
        self.columns = [column.name for column in columns]
        asked: Any = {}
        for option in _OPTIONS:
            name = getattr(choices, option) or ""
            column = headings.guess(self.columns, [headings.simplify(name)]) if name else None
            asked[option] = column or ("none" if name.lower() == "none" else None)
            self.found |= {option} if asked[option] else set()
        boxes = [Contents(column["name"], []) for column in first.get("columns", ())]
        self.facts = FactColumns(columns, boxes, replace(choices, **asked), strict=False)
        self.facts.settle(flatten(row.cells) for row in table.rows)
        dated = asked["date_column"] or (choices.date_order and self.facts.date)
        rated = asked["rating_column"] or (choices.rating_scale and self.facts.rating)
        wanted = {
            "place": asked["group_column"],
            "date": dated,
            "rating": rated,
            "rating_scale": rated,
        }
        self.keys = [key for key in wanted if wanted[key]] if "repeat" in first else FACTS
        if self.keys:
            tell(f"{', '.join(self.facts.described()) or 'no place, date or rating'}.")
            for note in self.facts.notes:
                tell(note)

    def __call__(self, record: Any) -> Record:
        _upgrade(record)
        if self.keys:
            facts: Any = self.facts.read(flatten(record["source"]))
            record |= {key: facts[key] for key in self.keys}
        # A record edited out of shape fails here, where the file is named.
        list(findings(record))
        record["date"] = record["date"] and datetime.date.fromisoformat(record["date"]).isoformat()
        record["rating"] = record["rating"] and float(record["rating"])
        return cast(Record, record)


class Results:
    """The records in .jsonl or .parquet files of any release. It can be read more than once."""

    def __init__(
        self,
        paths: Sequence[Path],
        choices: Choices | None = None,
        tell: Callable[[str], object] = lambda line: None,
    ) -> None:
        choices = choices or Choices()
        self._refills: dict[Path, list[_Refill]] = {}
        self._repeats = bytearray()
        for path in dict.fromkeys(paths):
            with naming(path):
                self._refills[path] = [
                    _Refill(table, choices, lambda line: tell(f"{path}: {line}"))  # noqa: B023
                    for table in _tables(path)
                ]
        refills = list(chain(*self._refills.values()))
        for option in _OPTIONS:
            name, lacking = getattr(choices, option), [r for r in refills if option not in r.found]
            if name and lacking == refills:
                columns = list(dict.fromkeys(chain(*(refill.columns for refill in refills))))
                raise InputError(f"There is no column {name!r}. {headings.listing(columns)}")
            if name and lacking:
                tell(f"Some tables have no column {name!r}, and keep their own.")

    def _records(self) -> Iterator[Record]:
        owners: dict[str, Path] = {}
        for path, refills in self._refills.items():
            with naming(path):
                for refill, table in zip(refills, _tables(path), strict=True):
                    for record in map(refill, table):
                        if len(self._refills) > 1:  # So that no two rows have the same origin.
                            file = record.setdefault("file", str(path))
                            if owners.setdefault(file, path) != path:
                                record["file"] = f"{path}: {file}"
                        yield record

    def __iter__(self) -> Iterator[Record]:
        if not self._repeats:
            self._repeats = bytearray(r["repeat"] for r in map(Repeats().mark, self._records()))
        for record, repeat in zip(self._records(), self._repeats, strict=True):
            record["repeat"] = bool(repeat)
            yield record
