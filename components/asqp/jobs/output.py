"""Write records in the format that a file's ending asks for, whole or not at all."""

import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from asqp.analysis.record import Record
from asqp.errors import InputError
from asqp.report.summary import Summary
from asqp.tables import writers
from asqp.tables.readers import STANDARD_STREAM

FORMATS = ("jsonl", "csv", "xlsx", "html", "parquet", "json")


def _is_input(file: os.stat_result, inputs: Iterable[Path]) -> bool:
    for path in inputs:
        with suppress(OSError):  # A missing input is reported where it is read.
            own = os.fstat(sys.stdin.fileno()) if path == STANDARD_STREAM else path.stat()
            if os.path.samestat(own, file) and stat.S_ISREG(file.st_mode):
                return True
    return False


def check_outputs(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    """With no outputs, standard output is checked: the shell may have pointed it at an input."""
    for output in outputs:
        check_output(output, inputs)
    with suppress(OSError):
        if not outputs and _is_input(os.fstat(sys.stdout.fileno()), inputs):
            raise InputError("Standard output is an input, which is never written to.")


def check_output(output: Path, inputs: Iterable[Path], formats: Sequence[str] = FORMATS) -> None:
    """Refuse, before the work starts, an output that cannot be written."""
    if output.suffix.lower().lstrip(".") not in formats:
        raise InputError(f"The output {output} must end in .{' or .'.join(formats)}.")
    if output.is_dir():
        raise InputError(f"The output {output} is a folder.")
    if not output.parent.is_dir():
        raise InputError(f"The folder {output.parent} does not exist.")
    if output.exists() and _is_input(output.stat(), inputs):
        raise InputError(f"{output} is an input, and is never overwritten.")
    places = [output.resolve().parent, *filter(Path.exists, [output])]
    if not all(os.access(place, os.W_OK) for place in places):
        raise InputError(f"{output} cannot be written: permission denied.")


@contextmanager
def replacing(output: Path) -> Iterator[Path]:
    """A path to write to. An old `output` stays until the new one is whole."""
    target = output.resolve()
    with tempfile.TemporaryDirectory(prefix=f".{target.name}.", dir=target.parent) as folder:
        draft = Path(folder, output.name)
        yield draft
        if target.exists():
            shutil.copymode(target, draft)
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(target)


def _write(records: Iterable[Record], path: Path, language: str, summary: Summary) -> None:
    kind = path.suffix.lower()
    if kind == ".html":
        from asqp.report.html import write_html

        write_html(records, path, summary, language)
    elif kind == ".xlsx":
        from asqp.report.workbook import write_workbook

        write_workbook(records, path, summary, language)
    elif kind == ".csv":
        writers.write_csv(records, path, language)
    elif kind == ".parquet":
        writers.write_parquet(records, path)
    elif kind == ".json":
        writers.write_asqp_json(records, path)
    else:
        writers.write_jsonl(records, path)


def write_output(records: Iterable[Record], output: Path, language: str, summary: Summary) -> None:
    """`records` are read more than once."""
    with replacing(output) as draft:
        _write(records, draft, language, summary)
