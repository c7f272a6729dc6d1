"""Records as rows of cells, for CSV and for the workbook."""

import json
from typing import Any

from asqp.tables.findings import Record
from asqp.tables.summary import Summary

FINDING_COLUMNS = [
    "term",
    "aspect",
    "opinion",
    "category",
    "polarity",
    "score",
    "column",
    "aspect_start",
    "aspect_end",
    "opinion_start",
    "opinion_end",
]


def finding_cells(finding: Record) -> list[Any]:
    cells = dict(finding)
    for role in ("aspect", "opinion"):
        span = finding[role]
        cells |= {f"{role}_start": span.get("start"), f"{role}_end": span.get("end")}
        cells[role] = span.get("text")
    return [cells.get(name) for name in FINDING_COLUMNS]


def cell(value: Any) -> Any:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else value


class ReviewColumns:
    """The columns that describe a review, which are the same for all records of a run."""

    def __init__(self, summary: Summary) -> None:
        self.place = [
            key for key in ("file", "sheet", "row") if key in summary.keys or key == "row"
        ]
        self.own = ["status", *(["error"] if "error" in summary.keys else []), "text"]
        self.labels, self.sources = list(summary.labels), list(summary.sources)
        self.names = [*self.place, *self.own, *(f"predicted_{name}" for name in self.labels)]
        self.source_names: list[str] = []
        for name in self.sources:
            while name in [*self.names, *FINDING_COLUMNS, *self.source_names]:
                name = f"source_{name}"
            self.source_names.append(name)

    def cells(self, record: Record) -> list[Any]:
        return [*map(record.get, self.place + self.own), *map(record["labels"].get, self.labels)]

    def source_cells(self, record: Record) -> list[Any]:
        return [cell(record["source"].get(name)) for name in self.sources]
