"""Whole runs, from input files or saved results to the outputs."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.util import get_package_path, is_package
from tqdm import tqdm

import asqp
from asqp.analysis.batch import batches
from asqp.analysis.record import Entry, Record, entry_of, is_complete
from asqp.analysis.repeats import Repeats
from asqp.errors import InputError
from asqp.jobs.output import write_output
from asqp.jobs.spool import Spool, open_spool
from asqp.jobs.workers import Job
from asqp.report.summary import Summary
from asqp.report.terminal import printable
from asqp.schema import COMPLETE, SHARED_TASK
from asqp.tables.inputs import Inputs, is_file
from asqp.tables.writers import to_line


def tell(line: str) -> None:
    tqdm.write(printable(line), sys.stderr)


def _is_shared_task(output: Path) -> bool:
    return output.suffix.lower() == ".json"


def _identity(job: Job, entries: Iterable[Entry]) -> Any:
    """What the findings depend on, or None for a pipe, which may not repeat its rows."""
    if not isinstance(entries, Inputs) or not all(map(is_file, entries.paths)):
        return None
    model = get_package_path(job.model) if is_package(job.model) else Path(job.model)
    weights = sorted(p for p in model.rglob("*") if p.is_file() and p.suffix != ".pyc")
    files = [
        (str(p.resolve()), p.stat().st_size, p.stat().st_mtime_ns)
        for p in [*entries.paths, *weights]
    ]
    texts = [[sheet, own.texts] for file in entries.layouts.values() for sheet, own in file.items()]
    return [asqp.__version__, job.model, job.scheme, files, texts, entries.kind]


def _run(
    job: Job, entries: Iterable[Entry], repeats: Repeats, done: int = 0
) -> Iterator[list[Record]]:
    with tqdm(initial=done, unit=" rows", disable=None, leave=False) as progress:
        for records in job.run(batches(entries)):
            yield list(map(repeats.mark, records))
            progress.update(len(records))


def _fill(spool: Spool, job: Job, entries: Iterable[Entry]) -> None:
    rest, repeats = iter(entries), Repeats()
    if spool.done:
        tell(f"Resuming after {spool.done:,} rows.")
        # The options for places, dates and ratings may be new.
        again = zip(spool, rest, strict=False)
        spool.replace(
            repeats.mark({**saved, **entry.origin, **entry.facts}) for saved, entry in again
        )
    for records in _run(job, rest, repeats, spool.done):
        spool.append(records)


def report(job: Job, records: Iterable[Record], outputs: Sequence[Path], language: str) -> Summary:
    """Write each output from `records`, which are read more than once."""
    summary = Summary()
    summary.add(records)
    for output in sorted(outputs, key=_is_shared_task):
        if _is_shared_task(output) and any(map(is_complete, records)):
            # Its layout has no room for an absent span, and its scorer cuts opinions otherwise.
            tell(f"{output}: analysing the texts again, in the shared task's scheme.")
            with open_spool(output.with_name(f"{output.name}.{SHARED_TASK}"), None) as spool:
                _fill(spool, replace(job, scheme=SHARED_TASK), map(entry_of, records))
                write_output(spool, output, language, summary)
        else:
            write_output(records, output, language, summary)
    return summary


def analyze(job: Job, entries: Iterable[Entry], outputs: Sequence[Path], language: str) -> Summary:
    """With no outputs, the records go to standard output as JSON Lines."""
    if not outputs:
        summary = Summary()
        for records in _run(job, entries, Repeats()):
            sys.stdout.buffer.writelines(map(to_line, records))
            sys.stdout.buffer.flush()
            summary.add(records)
        return summary
    if all(map(_is_shared_task, outputs)):
        if job.scheme == COMPLETE:
            raise InputError("The ASQP-PT layout cannot hold the complete scheme: write .jsonl.")
        job = replace(job, scheme=SHARED_TASK)
    with open_spool(outputs[0], _identity(job, entries)) as spool:
        _fill(spool, job, entries)
        return report(job, spool, outputs, language)
