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
from asqp.tables.logs import mend_log
from asqp.tables.writers import to_line, write_jsonl


class Spool:
    """A JSON Lines file, of which `done` records are left from an earlier run of the same job.

    Another job's records stay until this one has some of its own, so a mistake costs nothing.
    """

    def __init__(self, folder: Path, identity: Any) -> None:
        self._saved, self._stamp = folder / "records.jsonl", folder / "job.json"
        self._identity = None if identity is None else json.dumps(identity).encode()
        self._is_ours = self._stamp.exists() and self._stamp.read_bytes() == self._identity
        self.done = mend_log(self._saved) if self._is_ours else 0

    def append(self, records: Iterable[Record]) -> None:
        if not self._is_ours:
            self._saved.unlink(missing_ok=True)
            self._stamp.write_bytes(self._identity or b"")
            self._is_ours = True
        with self._saved.open("ab") as file:
            file.writelines(map(to_line, records))

    def replace(self, records: Iterable[Record]) -> None:
        """`records` may be made from the spool's own."""
        draft = self._saved.with_suffix(".new")
        write_jsonl(records, draft)
        draft.replace(self._saved)

    def can_resume(self) -> bool:
        return all(path.exists() and path.stat().st_size for path in (self._saved, self._stamp))

    def __iter__(self) -> Iterator[Record]:
        if self._is_ours:
            with self._saved.open("rb") as file:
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
    keep = True
    try:
        spool = Spool(folder, identity)
        try:
            yield spool
        except BaseException:
            keep = spool.can_resume()
            raise
        keep = False
    finally:
        lock.release()
        if not keep:
            shutil.rmtree(folder, ignore_errors=True)
