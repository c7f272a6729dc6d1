"""The records of a run, kept on disk as they come, so that a killed run can be taken up."""

import json
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from asqp.analysis.record import Record
from asqp.errors import InputError
from asqp.tables.writers import to_line


class Spool:
    """A JSON Lines file, of which `done` records are left from an earlier run of the same job."""

    def __init__(self, folder: Path, identity: Any) -> None:
        self.path, stamp = folder / "records.jsonl", folder / "job.json"
        expected = json.dumps(identity).encode()
        if identity is None or not stamp.exists() or stamp.read_bytes() != expected:
            self.path.unlink(missing_ok=True)
            stamp.write_bytes(expected)
        self.path.touch()
        self.done = size = 0
        with self.path.open("r+b") as file:
            # A kill can cut the last line short, and a power cut can leave zeros in it.
            for line in file:
                if not line.endswith(b"\n") or b"\0" in line:
                    break
                self.done, size = self.done + 1, size + len(line)
            file.truncate(size)

    def append(self, records: Iterable[Record]) -> None:
        with self.path.open("ab") as file:
            file.writelines(map(to_line, records))

    def __iter__(self) -> Iterator[Record]:
        with self.path.open("rb") as file:
            yield from map(json.loads, file)


@contextmanager
def open_spool(output: Path, identity: Any) -> Iterator[Spool]:
    """A spool in `<output>.partial`, which stays only if the run fails with rows in it.

    `identity` is whatever the records depend on, as JSON, or None if a run cannot be repeated.
    """
    folder = output.with_name(f"{output.name}.partial")
    folder.mkdir(mode=0o700, exist_ok=True)
    lock = FileLock(folder / "lock", blocking=False)
    try:
        lock.acquire()
    except Timeout as error:
        raise InputError(f"Another run is writing {output}.") from error
    keep = False
    try:
        spool = Spool(folder, identity)
        try:
            yield spool
        except BaseException:
            keep = identity is not None and spool.path.exists() and spool.path.stat().st_size > 0
            raise
    finally:
        lock.release()
        if not keep:
            shutil.rmtree(folder, ignore_errors=True)
