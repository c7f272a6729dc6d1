"""Read corrected sheets as reviews with offsets. Each fault is named by its sheet and row."""

import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from asqp.adapting.sheet import COLUMNS, POLARITIES, STATES, WORDING
from asqp.corpora.placing import NotInText, Placer
from asqp.errors import InputError
from asqp.language.lexicon import strip_accents
from asqp.report.words import Words
from asqp.schema import BOXES, COMPLETE, OTHERS, QuadRecord, Review, pair_offsets
from asqp.tables.workbooks import check_size

#: Characters of one text.
LONGEST = 3000
_QUAD = ("aspect", "opinion", "topic", "polarity")
_FEWEST = 3  # Reviews with a new topic. Fewer are likelier a slip in typing.

Row = tuple[str, dict[str, str]]


def plain(name: str) -> str:
    return " ".join(strip_accents(name).casefold().split()).strip(".:?")


def _meanings(keys: Sequence[str], **others: str) -> dict[str, str]:
    """From each way to write one of `keys` to that key."""
    return {plain(x): key for key in keys for x in (key, *WORDING[key].values())} | others


_HEADINGS = _meanings(list(COLUMNS))
_MEANINGS = {
    "checked": _meanings(STATES, x="yes", ok="yes", s="yes", y="yes", true="yes", false="no"),
    "box": _meanings(BOXES),
    "polarity": _meanings(POLARITIES),
}


def _cell(value: Any) -> str:
    text = f"{value:.15g}" if isinstance(value, float) else str(value)
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").strip()


def _rows(path: Path) -> Iterator[list[Row]]:
    """For each sheet that has the headings, its rows: where each is, and its cells by column."""
    try:
        with path.open("rb") as stream:
            if zipfile.is_zipfile(stream):
                check_size(zipfile.ZipFile(stream))
            stream.seek(0)
            book = CalamineWorkbook.from_filelike(stream)
            sheets = [book.get_sheet_by_name(x, load_merged_cells=False) for x in book.sheet_names]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} cannot be read as a workbook: {error}") from error
    for sheet in sheets:
        columns: list[Any] = []
        rows: list[Row] = []
        for number, values in enumerate(sheet.iter_rows() if sheet.start else (), 1):
            cells = list(map(_cell, values))
            named = [_HEADINGS.get(plain(cell[:20])) for cell in cells]
            if set(named) >= {"checked", "text", *_QUAD}:
                columns = named
            elif columns and any(cells):
                own = defaultdict(str, reversed(list(zip(columns, cells, strict=True))))
                rows.append((f"{path}, sheet {sheet.name!r}, row {number}", own))
        if columns:
            yield rows


def _blocks(rows: list[Row]) -> list[list[Row]]:
    """The rows of each review. One with neither number nor text goes with the row above."""
    blocks: dict[Any, list[Row]] = defaultdict(list)
    key: Any = None
    texts = {}
    for where, cells in rows:
        number, text = cells["number"], cells["text"]
        if text:  # Sheets that were pasted together repeat their numbers.
            key, texts[number] = (number, text), text
        elif number:
            key = number, texts.get(number)
        blocks[key].append((where, cells))
    return list(blocks.values())


@dataclass
class Corrections:
    """`topics` are the model's, each with its category."""

    topics: Mapping[str, str]
    #: The checked ones, by text and box.
    reviews: dict[tuple, Review] = field(default_factory=dict)
    #: The texts of all the sheets, checked or not.
    texts: set[str] = field(default_factory=set)
    #: Where each new topic is, once for each of its reviews.
    new: dict[str, dict[str, str]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._faults: list[str] = []
        wordings = [Words(language) for language in WORDING["topic"]]
        self._names = {plain(words.topic(x)): x for words in wordings for x in self.topics}
        self._names |= {plain(topic): topic for topic in self.topics}

    def _meaning(self, key: str, rows: Sequence[Row]) -> str | None:
        for where, cells in rows:
            if cells[key]:
                if plain(cells[key]) not in _MEANINGS[key]:
                    known = dict.fromkeys(_MEANINGS[key].values())
                    choices = ", ".join(" / ".join(WORDING[x].values()) for x in known)
                    self._faults.append(f"{where}: {cells[key]!r} is none of {choices}.")
                return _MEANINGS[key].get(plain(cells[key]))
        return None

    def _quad(self, placer: Placer, row: Row) -> QuadRecord | None:
        where, cells = row
        try:
            spans = pair_offsets(*placer.place(cells["aspect"], cells["opinion"]))
        except NotInText as error:
            self._faults.append(f"{where}: {error}.")
            return None
        if missing := [key for key in ("topic", "polarity") if not plain(cells[key])]:
            self._faults.append(f"{where}: the {missing[0]} is missing.")
            return None
        topic = self._names.setdefault(plain(cells["topic"]), " ".join(cells["topic"].split()))
        if topic not in self.topics:
            self.new.setdefault(topic, {}).setdefault(placer.text, where)
        polarity = self._meaning("polarity", [row])
        return QuadRecord(*spans, self.topics.get(topic, OTHERS), str(polarity), topic=topic)

    def _add(self, block: list[Row]) -> None:
        where, text = block[0][0], block[0][1]["text"]
        state, box = self._meaning("checked", block), self._meaning("box", block)
        filled = [row for row in block if any(row[1][key] for key in _QUAD)]
        if not text:
            self._faults += [f"{x}: there is no text with this number." for x, _ in filled[:1]]
            return
        self.texts.add(text)
        if state in ("yes", "none") and len(text) > LONGEST:
            self._faults.append(f"{where}: the text has over {LONGEST:,} characters.")
        elif state in ("yes", "none"):
            placer = Placer(text)
            quads = [self._quad(placer, row) for row in filled if state == "yes"]
            review = Review(where, text, list(filter(None, quads)), scheme=COMPLETE, box=box)
            self.reviews[text, box] = review  # Of a text in two sheets, the later one counts.

    def read(self, path: Path) -> None:
        sheets = list(_rows(path))
        if not sheets:
            headings = ", ".join(WORDING[key]["pt"] for key in ("checked", "text", *_QUAD))
            raise InputError(f"{path} has no sheet with the columns of `asqp label`: {headings}.")
        for rows in sheets:
            for block in _blocks(rows):
                self._add(block)

    def faults(self) -> list[str]:
        faults = list(self._faults)
        for topic, places in self.new.items():
            if len(places) < _FEWEST:
                others = [name for name, own in self._names.items() if own != topic]
                close = get_close_matches(plain(topic), others, 1, 0.7)
                hint = f"did you mean {close[0]!r}?" if close else f"it needs {_FEWEST}."
                where, count = next(iter(places.values())), len(places)
                faults.append(
                    f"{where}: the new topic {topic!r} is in only {count} text(s): {hint}"
                )
        return faults
