"""JSON Lines, CSV, Parquet and ASQP-PT JSON."""

import csv
import json
import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

from asqp.analysis.record import FINDING_COLUMNS, Mention, Record, finding_cells, findings
from asqp.tables.flat import ReviewColumns

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"-\d+(?:[.,]\d+)?")
#: The key of a Parquet file's metadata that lists the columns whose values are JSON.
JSON_COLUMNS = b"asqp.json_columns"


def to_line(record: Record) -> bytes:
    return json.dumps(record, ensure_ascii=False).encode() + b"\n"


def write_jsonl(records: Iterable[Record], path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(map(to_line, records))


def write_csv(records: Iterable[Record], path: Path, language: str) -> None:
    """A line for each finding, or one for a review with none, as Excel reads it in `language`."""
    separator, point = (";", ",") if language == "pt" else (",", ".")

    def safe(value: Any) -> Any:
        if isinstance(value, float):
            return str(value).replace(".", point)
        is_formula = (
            isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value)
        )
        return f"'{value}" if is_formula else value

    columns, nothing = ReviewColumns(records), [None] * len(FINDING_COLUMNS)
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        # All text is quoted: where Excel expects the other separator, it splits unquoted cells.
        writer = csv.writer(file, delimiter=separator, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow(map(safe, [*columns.names, *FINDING_COLUMNS, *columns.source_names]))
        for record in records:
            before, after = columns.cells(record), columns.source_cells(record)
            for cells in [finding_cells(finding) for finding in findings(record)] or [nothing]:
                writer.writerow(map(safe, [*before, *cells, *after]))


def write_parquet(records: Iterable[Record], path: Path) -> None:
    """The records' own shape. A source column of mixed or nested values holds them as JSON."""
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    text, whole = pa.string(), pa.int64()
    simple = {"str": text, "int": whole, "float": pa.float64(), "bool": pa.bool_()}

    def arrow_type(kinds: set[str]) -> Any:
        return simple.get("+".join(kinds) or "str")

    def struct(seen: dict[str, set[str]]) -> Any:
        return pa.struct({name: arrow_type(kinds) or text for name, kinds in seen.items()})

    found = ReviewColumns(records)
    column = {"column": text} if "columns" in found.keys else {}
    span = {"text": text, "start": whole, "end": whole}
    quad = {"aspect": pa.struct(span), "opinion": pa.struct(span), "score": pa.float64()}
    quad |= dict.fromkeys(["category", "topic", "polarity", "box"], text)
    fields = {
        "row": whole,
        **{key: text for key in ("file", "sheet") if key in found.keys},
        **dict.fromkeys(["id", "place", "date"], text),
        "rating": pa.float64(),
        "rating_scale": whole,
        "language": text,
        "repeat": pa.bool_(),
        "text": text,
        "status": text,
        **({"source": struct(found.sources)} if found.sources else {}),
        "aspects": pa.list_(pa.struct({**span, "term": text, "category": text, **column})),
        "quads": pa.list_(pa.struct({**quad, **column})),
        **({"labels": struct(found.labels)} if found.labels else {}),
        **({"error": text} if "error" in found.keys else {}),
    }
    if column:
        about = dict.fromkeys(["status", "box", "language"], text)
        fields["columns"] = pa.list_(
            pa.struct({"name": text, "start": whole, "end": whole, **about})
        )
    mixed = [name for name, kinds in found.sources.items() if arrow_type(kinds) is None]
    schema = pa.schema(fields, {JSON_COLUMNS: json.dumps(mixed)})

    def encoded(record: Record) -> dict[str, Any]:
        values = {
            name: json.dumps(record["source"].get(name), ensure_ascii=False) for name in mixed
        }
        return {**record, "source": record["source"] | values}

    rows = map(encoded, records)
    with ParquetWriter(path, schema) as writer:
        while group := list(islice(rows, 5000)):
            writer.write_table(pa.Table.from_pylist(group, schema))


def write_asqp_json(records: Iterable[Record], path: Path) -> None:
    """The ASQP-PT layout, by the reviews' ids or, without distinct ones, by position."""
    ids = [record["id"] or "" for record in records]
    if not all(ids) or len(set(ids)) < len(ids):
        ids = [str(number) for number in range(1, len(ids) + 1)]

    def span(found: Mention) -> dict[str, Any]:
        return {"term": found["text"], "location": [found["start"], found["end"]]}

    def annotation(finding: dict[str, Any]) -> dict[str, Any]:
        item = {"category": finding["category"], "aspect": span(finding["aspect"])}
        if finding["opinion"]:
            item["sentiment"] = {**span(finding["opinion"]), "type": "explicit"}
            item |= {"polarity": finding["polarity"], "score": finding["score"]}
        return item

    with path.open("w", encoding="utf-8") as file:
        file.write("{")
        for number, (key, record) in enumerate(zip(ids, records, strict=True)):
            review = {
                "text": record["text"],
                "annotations": list(map(annotation, findings(record))),
            }
            file.write(f"{',' if number else ''}\n{json.dumps(key)}: ")
            file.write(json.dumps(review, ensure_ascii=False))
        file.write("\n}\n")
