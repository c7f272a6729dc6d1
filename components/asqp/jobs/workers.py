"""Run batches here, in worker processes or on a Dask cluster, and give their results in order."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from typing import Any

from asqp.analysis.batch import analyze_batch
from asqp.analysis.record import Entry, Record
from asqp.errors import InputError
from asqp.models.onnx_encoder import usable_threads

Batches = Iterable[list[Entry]]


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


def _in_processes(model: str, work: Batches, jobs: int) -> Iterator[list[Record]]:
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield from _in_order(
            lambda rows: pool.submit(analyze_batch, model, rows), work, lambda: jobs
        )
    except BrokenProcessPool as error:
        raise InputError("A worker process died: try fewer --jobs.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _on_cluster(model: str, work: Batches, address: str) -> Iterator[list[Record]]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise InputError("--cluster needs the package's `cluster` extra.") from error

    with Client(address, set_as_default=False) as client:

        def submit(batch: list[Entry]) -> Any:
            # Inside a partial, Dask takes no part of the users' rows for a task or a key.
            return client.submit(partial(analyze_batch, model, batch), pure=False)

        try:
            yield from _in_order(submit, work, lambda: len(client.nthreads()))
        except KilledWorker as error:
            raise InputError(f"One batch keeps killing the cluster's workers: {error}") from error


def run_batches(
    model: str, work: Batches, jobs: int, cluster: str | None
) -> Iterator[list[Record]]:
    """`jobs` = 0 is one process for each usable CPU. With 1, the encoder still uses them all."""
    if cluster:
        return _on_cluster(model, work, cluster)
    if jobs != 1:
        return _in_processes(model, work, jobs or usable_threads())
    return (analyze_batch(model, batch) for batch in work)
