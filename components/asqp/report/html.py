"""One HTML file that works offline.

The charts are plain HTML. The reviews are in compressed chunks that the page unpacks only when
an aspect is clicked, so its size on screen does not grow with their number.
"""

import base64
import gzip
import hashlib
import json
import tempfile
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

from jinja2 import Environment, FileSystemLoader

from asqp.analysis.record import Record, findings
from asqp.report.layout import Layout
from asqp.report.trend import trend
from asqp.report.words import PAGE, Words
from asqp.schema import NEGATIVE, NEUTRAL, POSITIVE
from asqp.tables.summary import STATUSES, Summary, Tally, tone

_CHUNK = 250  # Reviews.
_TOP = 10
_CLOUD = 50
_GROUPS = 40
_SIDES = (POSITIVE, NEGATIVE, NEUTRAL)


def _pack(data: Any) -> str:
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), default=list)
    return base64.b64encode(gzip.compress(text.encode(), 4, mtime=0)).decode()


class _Group:
    def __init__(self, number: int) -> None:
        self.number, self.reviews, self.total = number, 0, Tally()
        self.categories: dict[str, Tally] = defaultdict(Tally)
        self.complaints: Counter[str] = Counter()


class _Details:
    """What the page needs beyond the summary, gathered in one pass over the records."""

    def __init__(
        self, terms: Iterable[str], date_column: str | None, group_column: str | None
    ) -> None:
        self.date_column, self.group_column = date_column, group_column
        self.terms = {term: number for number, term in enumerate(dict.fromkeys(terms))}
        #: For each term, (review, group, a bit for each tone) of the reviews with an opinion on it.
        self.index = [array("I") for _ in self.terms]
        self.by_date: dict[str, Tally] = defaultdict(Tally)
        self.groups: dict[str, _Group] = {}
        self.stored = 0

    def _review(self, record: Record) -> list[Any] | None:
        """Count a record, and return what the page shows of it, if it has a term to click."""
        cells = (record["source"].get(column) for column in (self.date_column, self.group_column))
        date, name = ("" if cell is None else " ".join(str(cell).split()) for cell in cells)
        group = self.groups.get(name) or self.groups.setdefault(name, _Group(len(self.groups)))
        group.reviews += 1
        marks, tones = [], Counter[int]()
        for finding in findings(record):
            if not finding["opinion"]:
                continue
            side, term = tone(finding["polarity"]), finding["term"]
            for tally in (group.total, group.categories[finding["category"]], self.by_date[date]):
                tally[side] += 1
            if side == NEGATIVE:
                group.complaints[term] += 1
            if term in self.terms:
                spans = [
                    finding[role][end] for role in ("aspect", "opinion") for end in ("start", "end")
                ]
                marks.append([self.terms[term], _SIDES.index(side), *spans])
                tones[self.terms[term]] |= 1 << _SIDES.index(side)
        for number, bits in tones.items():
            self.index[number].extend((self.stored, group.number, bits))
        self.stored += bool(marks)
        return [record["text"], record["row"], name, date, marks] if marks else None

    def gather(self, records: Iterable[Record], chunks: IO[str]) -> None:
        chunk = []
        for record in records:
            if (record["status"] == "ok" or record["quads"]) and (review := self._review(record)):
                chunk.append(review)
            if len(chunk) == _CHUNK:
                print(_pack(chunk), file=chunks)
                chunk = []
        print(_pack(chunk), file=chunks)

    def compared(self, words: Words) -> list[tuple[str, _Group]]:
        """The groups with the most reviews, and one for the rest."""
        ranked = sorted(self.groups.items(), key=lambda item: (-item[1].reviews, item[0]))
        rows = [(name or words["no_group"], group) for name, group in ranked[:_GROUPS]]
        if others := [group for _, group in ranked[_GROUPS:]]:
            rest = _Group(-1)
            for group in others:
                rest.reviews += group.reviews
                rest.total.update(group.total)
                rest.complaints.update(group.complaints)
                for category, tally in group.categories.items():
                    rest.categories[category].update(tally)
            rows.append((words["other_groups"].format(count=len(others)), rest))
        return rows


def write_html(records: Iterable[Record], path: Path, summary: Summary, layout: Layout) -> None:
    words = Words(layout.language)
    date_column, group_column = summary.context_columns(layout.date_column, layout.group_column)
    tops = {side: summary.ranked_terms(side, _TOP) for side in (POSITIVE, NEGATIVE)}
    cloud = summary.ranked_terms(None, _CLOUD)
    shown = (term for term, _ in [*tops[POSITIVE], *tops[NEGATIVE], *cloud])
    details = _Details(shown, date_column, group_column)
    script = (PAGE / "report.js").read_text(encoding="utf-8")
    environment = Environment(
        loader=FileSystemLoader(PAGE), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"number": words.number, "name": words.name}

    with tempfile.TemporaryFile("w+", dir=path.parent) as chunks:
        details.gather(records, chunks)
        chunks.seek(0)
        over_time = trend(details.by_date, layout.date_order, words) if date_column else None
        if over_time and over_time.note:
            summary.notes.append(over_time.note)
        environment.get_template("report.html").stream(
            language=layout.language,
            words=words,
            summary=summary,
            left_out=[(s, summary.statuses[s]) for s in STATUSES[1:] if summary.statuses[s]],
            tops=tops,
            cloud=[*cloud[1::2][::-1], *cloud[::2]],  # The largest in the middle.
            terms=details.terms,
            trend=over_time,
            date_column=date_column,
            group_column=group_column,
            groups=details.compared(words) if len(details.groups) > 1 else [],
            indexes=map(_pack, details.index),
            chunks=chunks,
            chunk_size=_CHUNK,
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        ).dump(str(path), encoding="utf-8")
