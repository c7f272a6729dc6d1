"""Tell a review that was seen before from another guest's equal words."""

import hashlib
import sqlite3
from collections.abc import Iterator

from asqp.analysis.record import Record

_LONG = 15  # Words that no two guests write alike.


def _signs(record: Record) -> Iterator[tuple]:
    words = record["text"].split()
    if record["id"] or record["date"] or len(words) >= _LONG:
        yield words, record["id"], record["place"], record["date"], sorted(record["source"].items())


class Repeats:
    """The reviews seen so far, as hashes in a temporary database, which keeps memory flat."""

    def __init__(self) -> None:
        self._seen = sqlite3.connect("", check_same_thread=False)
        self._seen.execute("CREATE TABLE seen (sign BLOB PRIMARY KEY) WITHOUT ROWID")

    def mark(self, record: Record) -> Record:
        record["repeat"] = False
        for sign in _signs(record):
            digest = hashlib.blake2b(repr(sign).encode(), digest_size=16).digest()
            new = self._seen.execute("INSERT OR IGNORE INTO seen VALUES (?)", [digest]).rowcount
            record["repeat"] |= not new
        return record
