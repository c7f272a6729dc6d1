"""Tell a review that was seen before from another guest's equal words."""

import hashlib
import re
import sqlite3
from collections.abc import Iterator
from functools import lru_cache

from asqp.analysis.cleaning import as_name
from asqp.analysis.headings import hint
from asqp.analysis.record import Record
from asqp.analysis.rows import flatten

_UNLIKELY = 3  # Words that two guests of one place hardly write alike on one day.
_UNIQUE = 15  # Words that no two guests write alike.
#: Cells that change from one export to the next.
_CHANGING = ("reply", "owner", "translation", "scraped", "parent")
#: So do counts, and the record has the rest in a standard form.
_IGNORED = ("count", "rating", "text", "review", "title", "liked", "disliked", "place", "location")
_NOBODY = re.compile(
    r"(?i)an[oôó]n[iy]m\w*|.*\bgoogle\b.*|h[oó]spede|hu[eé]sped|guest|cliente?|\W+"
)


@lru_cache(maxsize=4096)
def _use(column: str) -> str | None:
    """Whether a column names the guest, or may tell guests apart, in any table or within one."""
    found = hint(column)
    if found.has("guest", "name") and found.only("guest", "name", "id", "title", "review"):
        return "guest" if found.has("guest") or not found.has("review") else None
    if found.has(*_CHANGING):
        return None
    if found.has("date", "written", "stay") or (found.has("aspect") and found.has(*_IGNORED)):
        return "detail"  # The hour, or the booking's or room's number: spelt alike in one table.
    return None if found.has(*_IGNORED) else "other"


def _signs(record: Record) -> Iterator[tuple[bool, tuple]]:
    """What a repeat of this review would share with it, and whether that alone proves one."""
    words, date = record["text"].split(), record["date"]
    cells: dict[str, list[str]] = {"guest": [], "other": [], "detail": []}
    for column, cell in flatten(record["source"]).items():
        if (use := _use(column)) and (value := as_name(cell)) and value != record["place"]:
            is_index = column in ("", "column 1") and value.isdecimal()
            if not is_index and not (use == "guest" and _NOBODY.fullmatch(value)):
                cells[use].append(value)
    review = words, record["place"], date, sorted(cells["guest"])
    if cells["guest"] and words and (date or not record["id"]):
        yield True, review
    if record["id"]:
        yield True, (*review, record["id"])
    elif date or len(words) >= _UNIQUE:
        alike = *review, record["rating"], sorted(cells["other"])
        yield len(words) >= _UNIQUE, alike
        if len(words) < _UNIQUE and (len(words) >= _UNLIKELY or cells["guest"]):
            yield True, (*alike, cells["detail"])


class Repeats:
    """The reviews seen so far, as hashes in a temporary database, which keeps memory flat."""

    def __init__(self) -> None:
        self._seen = sqlite3.connect("", check_same_thread=False)
        self._seen.execute("CREATE TABLE seen (sign BLOB PRIMARY KEY, origin) WITHOUT ROWID")
        self._tables: dict[tuple, int] = {}

    def __del__(self) -> None:
        self._seen.close()

    def mark(self, record: Record) -> Record:
        """Set `repeat`. A sign that is not sure counts between tables, as exports overlap."""
        table = self._tables.setdefault(
            (record.get("file"), record.get("sheet")), len(self._tables)
        )
        record["repeat"] = False
        for sure, sign in () if record["status"] == "error" else _signs(record):
            key = hashlib.blake2b(repr(sign).encode(), digest_size=16).digest()
            if first := self._seen.execute(
                "SELECT origin FROM seen WHERE sign = ?", [key]
            ).fetchone():
                record["repeat"] |= sure or first[0] != table
            else:
                self._seen.execute("INSERT INTO seen VALUES (?, ?)", [key, table])
        return record
