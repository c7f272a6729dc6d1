"""Run batches here, in worker processes or on a Dask cluster, and give their results in order."""

import multiprocessing
import os
import signal
import threading
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, islice
from typing import Any

from asqp.analysis.analyzer import DEFAULT_MODEL, Analyzer
from asqp.analysis.record import Entry, Record
from asqp.errors import InputError
from asqp.models.onnx_encoder import usable_threads

Batches = Iterable[list[Entry]]
Analysis = Callable[[list[Entry]], list[Record]]


@lru_cache(maxsize=2)
def _analyzer_of(run: str, model: str, scheme: str | None) -> Analyzer:
    """A worker loads the model once for each run: a cluster outlives a model folder's contents."""
    return Analyzer(model, scheme=scheme)


def _in_worker(run: str, model: str, scheme: str | None, batch: list[Entry]) -> list[Record]:
    return _analyzer_of(run, model, scheme).analyze(batch)


def _in_order(
    submit: Callable, work: Batches, workers: Callable[[], int]
) -> Iterator[list[Record]]:
    """Keep each worker two batches ahead, and no more, so that memory stays flat."""
    pending: deque[Any] = deque()
    for batch in work:
        pending.append(submit(batch))
        while len(pending) > 2 * workers():
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def _start_worker() -> None:
    """Leave Ctrl-C to the parent, and don't outlive it if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _in_processes(analyze: Analysis, work: Batches, jobs: int) -> Iterator[list[Record]]:
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield from _in_order(lambda rows: pool.submit(analyze, rows), work, lambda: jobs)
    except BrokenProcessPool as error:
        raise InputError("A worker process died: try fewer --jobs.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _on_cluster(analyze: Analysis, work: Batches, address: str) -> Iterator[list[Record]]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise InputError("--cluster needs the package's `cluster` extra.") from error

    with Client(address, set_as_default=False) as client:

        def submit(batch: list[Entry]) -> Any:
            # Inside a partial, Dask takes no part of the users' rows for a task or a key.
            return client.submit(partial(analyze, batch), pure=False)

        try:
            yield from _in_order(submit, work, lambda: len(client.nthreads()))
        except KilledWorker as error:
            raise InputError(f"One batch keeps killing the cluster's workers: {error}") from error


@dataclass(frozen=True)
class Job:
    """What analyses the rows, and where."""

    model: str = DEFAULT_MODEL
    scheme: str | None = None
    #: Processes; 0 is one for each usable CPU. With 1, the encoder still uses them all.
    jobs: int = 1
    cluster: str | None = None

    def run(self, work: Batches) -> Iterator[list[Record]]:
        rest = iter(work)
        work = chain(list(islice(rest, 1)), rest)  # Bad input shows before workers are started.
        if self.jobs == 1 and not self.cluster:
            return map(Analyzer(self.model, scheme=self.scheme).analyze, work)
        analyze = partial(_in_worker, uuid.uuid4().hex, self.model, self.scheme)
        if self.cluster:
            return _on_cluster(analyze, work, self.cluster)
        return _in_processes(analyze, work, self.jobs or usable_threads())
