"""An exported encoder, run by ONNX Runtime."""

import multiprocessing
import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, cached_property
from itertools import chain
from typing import Any

import numpy as np
import srsly
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Model, Shim

from asqp.models.wordpieces import Splitter, Windows


def usable_threads() -> int:
    """The CPUs that this process may use: in a worker, only those that its siblings leave it."""
    if "distributed" in sys.modules:
        with suppress(ValueError):  # Outside a Dask worker's task.
            return int(sys.modules["distributed"].get_worker().state.nthreads)
    if multiprocessing.parent_process() is not None:
        return 1
    from joblib import cpu_count  # It knows of CPU affinity and of container quotas.

    return int(cpu_count())


@cache
def _pool(threads: int, pid: int) -> ThreadPoolExecutor:
    """Threads don't survive a fork, hence a pool for each `pid`."""
    return ThreadPoolExecutor(threads or usable_threads(), thread_name_prefix="asqp")


def _token_vectors(rows: np.ndarray, outputs: Iterator[np.ndarray]) -> np.ndarray:
    """The `rows` of the windows laid end to end, without ever holding all the windows."""
    first = next(outputs)
    if not len(rows) or rows[-1] < len(first):
        return first[rows]
    vectors = np.empty((len(rows), first.shape[1]), first.dtype)
    for number, output in enumerate(chain([first], outputs)):
        offset = number * len(first)
        start, end = rows.searchsorted([offset, offset + len(first)])
        vectors[start:end] = output[rows[start:end] - offset]
    return vectors


class OnnxShim(Shim):
    """An ONNX graph from wordpiece ids to vectors, with its tokenizer.

    Each window is run alone on one thread. That needs no padding, and dynamic int8 picks its
    scales for each run, so any batching would make a result depend on its neighbours.
    """

    def __init__(self, threads: int) -> None:
        super().__init__(None)
        self.threads = threads

    def load(self, graph: bytes, splitter: Splitter) -> "OnnxShim":
        self.graph, self.splitter = graph, splitter
        self.__dict__.pop("session", None)
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in self.__dict__.items() if key != "session"}

    @cached_property
    def session(self) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # It would keep a plan for each length of input.
        slower = ["SkipLayerNormFusion"]
        providers = ["CPUExecutionProvider"]
        return onnxruntime.InferenceSession(
            self.graph, options, providers, disabled_optimizers=slower
        )

    def encode(self, docs: list[Doc]) -> Iterator[np.ndarray]:
        """Start on the Docs in the background, and return an iterator over their vectors."""
        session = self.session

        def run(ids: np.ndarray) -> np.ndarray:
            return session.run(None, {"input_ids": ids[None]})[0][0]

        def start(windows: Windows) -> Iterator[np.ndarray]:
            if len(docs) == 1 == len(windows.ids):
                return map(run, windows.ids)
            return _pool(self.threads, os.getpid()).map(run, windows.ids)

        started = [(windows.rows, start(windows)) for windows in map(self.splitter, docs)]
        return (_token_vectors(rows, outputs) for rows, outputs in started)

    def to_bytes(self) -> bytes:
        settings = {"window": self.splitter.window, "boxes": self.splitter.boxes}
        tokenizer = self.splitter.tokenizer.to_str()
        return srsly.msgpack_dumps({"graph": self.graph, "tokenizer": tokenizer, **settings})

    def from_bytes(self, data: bytes) -> "OnnxShim":
        message = srsly.msgpack_loads(data)
        return self.load(message.pop("graph"), Splitter(message.pop("tokenizer"), **message))

    def to_device(self, device_type: str, device_id: int) -> None:
        """The exported encoder stays on the CPU."""


@registry.architectures("asqp.OnnxEncoder.v1")
def build_onnx_encoder(threads: int = 0) -> Model:
    """Docs to token vectors. `threads` = 0 uses the CPUs that the process may use."""
    return Model("asqp_onnx_encoder", _forward, shims=[OnnxShim(threads)], dims={"nO": None})


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[Any, Callable]:
    if is_train:
        raise ValueError("An exported encoder cannot be trained: freeze it, or train its source.")
    vectors = model.shims[0].encode(docs)  # type: ignore[attr-defined]
    return [model.ops.asarray2f(rows) for rows in vectors], lambda _: []
