"""Write records in the format that a file's ending asks for, whole or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from asqp.errors import InputError
from asqp.report.summary import Summary
from asqp.tables import writers
from asqp.tables.flat import Record

FORMATS = ("jsonl", "csv", "xlsx", "html", "parquet", "json")


@dataclass
class Layout:
    """How results are presented. None of it changes the records."""

    language: str = "pt"
    date_column: str | None = None
    group_column: str | None = None
    #: "dmy" or "mdy", for a column in which no date settles it.
    date_order: str | None = None


def protect_inputs(output: Path, inputs: Iterable[Path]) -> None:
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise InputError(f"{output} is an input, and is never overwritten.")


def check_output(output: Path, inputs: Sequence[Path]) -> None:
    if output.suffix.lower().lstrip(".") not in FORMATS:
        raise InputError(f"The output {output} must end in one of .{', .'.join(FORMATS)}.")
    if output.is_dir():
        raise InputError(f"The output {output} is a folder.")
    if not output.parent.is_dir():
        raise InputError(f"The folder {output.parent} does not exist.")
    protect_inputs(output, inputs)
    if not os.access(output if output.exists() else output.parent, os.W_OK):
        raise InputError(f"{output} cannot be written: permission denied.")


def _write(records: Iterable[Record], path: Path, layout: Layout, summary: Summary) -> None:
    kind = path.suffix.lower()
    if kind == ".html":
        from asqp.report.html import write_html

        write_html(
            records,
            path,
            summary,
            layout.language,
            layout.date_column,
            layout.group_column,
            layout.date_order,
        )
    elif kind == ".xlsx":
        from asqp.tables.workbook import write_workbook

        write_workbook(records, path, summary, layout.language)
    elif kind == ".csv":
        writers.write_csv(records, path, summary, layout.language)
    elif kind == ".parquet":
        writers.write_parquet(records, path, summary)
    elif kind == ".json":
        writers.write_asqp_json(records, path)
    else:
        writers.write_jsonl(records, path)


def write_output(records: Iterable[Record], output: Path, layout: Layout) -> Summary:
    """`records` are read more than once. An old `output` stays until the new one is whole."""
    summary = Summary()
    summary.add(records)
    target = output.resolve()
    with tempfile.TemporaryDirectory(prefix=f".{target.name}.", dir=target.parent) as folder:
        draft = Path(folder, output.name)
        _write(records, draft, layout, summary)
        if target.exists():
            shutil.copymode(target, draft)
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(target)
    return summary
