"""Records as rows of cells, for CSV and for the workbook."""

import datetime
import json
from collections.abc import Iterable, Mapping
from typing import Any

from asqp.analysis.record import FACTS, FINDING_COLUMNS, ORIGIN, Record


def cell(value: Any) -> Any:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else value


def _note_types(seen: dict[str, set[str]], values: Mapping[str, Any]) -> None:
    for name, value in values.items():
        kinds = seen.setdefault(name, set())
        if value is not None:
            kinds.add(type(value).__name__)


class ReviewColumns:
    """The columns that describe a review, found in one pass over the records."""

    def __init__(self, records: Iterable[Record]) -> None:
        #: The records' keys, and their source columns and labels with the types of their values.
        self.keys = {"row"}
        self.sources: dict[str, set[str]] = {}
        self.labels: dict[str, set[str]] = {}
        for record in records:
            self.keys.update(record)
            _note_types(self.sources, record["source"])
            _note_types(self.labels, record["labels"])
        #: Together they tell a row from any other.
        self.origin = [key for key in ORIGIN if key in self.keys]
        failed = ["error"] if "error" in self.keys else []
        self.own = [*self.origin, *FACTS, "language", "repeat", "status", *failed, "text"]
        self.names = [*self.own, *(f"predicted_{name}" for name in self.labels)]
        self.source_names: list[str] = []
        taken = {*self.names, *FINDING_COLUMNS}
        for name in self.sources:
            while name in taken:
                name = f"source_{name}"
            taken.add(name)
            self.source_names.append(name)

    def cells(self, record: Record) -> list[Any]:
        """The values under `names`. The date is a `datetime.date`."""
        own = {**record, "date": record["date"] and datetime.date.fromisoformat(record["date"])}
        return [*map(own.get, self.own), *map(record["labels"].get, self.labels)]

    def source_cells(self, record: Record) -> list[Any]:
        return [cell(record["source"].get(name)) for name in self.sources]
