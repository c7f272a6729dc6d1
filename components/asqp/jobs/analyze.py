"""A whole run, from input files to one output."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

from spacy.util import get_package_path, is_package
from tqdm import tqdm

import asqp
from asqp.analysis.facts import Choices
from asqp.analysis.record import Entry, Record
from asqp.analysis.repeats import Repeats
from asqp.jobs.output import check_output, write_output
from asqp.jobs.spool import open_spool
from asqp.jobs.tasks import batches, read_tasks
from asqp.jobs.workers import run_batches
from asqp.report.layout import Layout
from asqp.report.summary import Summary
from asqp.tables.readers import STANDARD_STREAM
from asqp.tables.writers import to_line


@dataclass
class Job:
    inputs: Sequence[Path]
    model: str
    choices: Choices
    input_format: str | None = None
    jobs: int = 1
    cluster: str | None = None

    def repeatable(self) -> bool:
        return all(path != STANDARD_STREAM and path.is_file() for path in self.inputs)

    def identity(self) -> Any:
        """What the records depend on, or None for a pipe, which may not repeat its rows."""
        if not self.repeatable():
            return None
        model = get_package_path(self.model) if is_package(self.model) else Path(self.model)
        weights = sorted(p for p in model.rglob("*") if p.is_file() and p.suffix != ".pyc")
        files = [
            (str(p.resolve()), p.stat().st_size, p.stat().st_mtime_ns)
            for p in [*self.inputs, *weights]
        ]
        return [asqp.__version__, self.model, files, astuple(self.choices), self.input_format]

    def tasks(self) -> Iterator[Entry]:
        if self.repeatable():  # A wrong column in the last file is found before the work starts.
            for path in self.inputs[1:]:
                next(read_tasks([path], self.choices, self.input_format), None)
        return read_tasks(self.inputs, self.choices, self.input_format)

    def run(self, tasks: Iterable[Entry], earlier: Iterable[Record] = ()) -> Iterator[list[Record]]:
        repeats = Repeats()
        done = sum(1 for _ in map(repeats.mark, earlier))
        work = batches(islice(tasks, done, None))
        first = list(islice(work, 1))  # Bad input is reported before workers are started.
        with tqdm(initial=done, unit=" rows", disable=None, leave=False) as progress:
            for records in run_batches(self.model, chain(first, work), self.jobs, self.cluster):
                yield list(map(repeats.mark, records))
                progress.update(len(records))


def analyze(job: Job, tasks: Iterable[Entry], output: Path, layout: Layout) -> Summary:
    """Analyse `tasks` into `output`, which is JSON Lines on standard output for "-"."""
    if output == STANDARD_STREAM:
        summary = Summary()
        for records in job.run(tasks):
            sys.stdout.buffer.writelines(map(to_line, records))
            sys.stdout.buffer.flush()
            summary.add(records)
        return summary
    check_output(output, job.inputs)
    with open_spool(output, job.identity() if job.inputs else None) as spool:
        if spool.done:
            print(f"Resuming after {spool.done:,} rows.", file=sys.stderr)
        for records in job.run(tasks, spool):
            spool.append(records)
        return write_output(spool, output, layout)
