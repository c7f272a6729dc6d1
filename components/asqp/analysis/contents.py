"""What a column holds, judged from its first rows."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from statistics import median
from typing import Any

from asqp.analysis.cleaning import as_text
from asqp.analysis.dates import day_of
from asqp.analysis.headings import hint
from asqp.analysis.rows import Table

_CELLS = 100
_CHARACTERS = 400
_WORD = re.compile(r"[^\W\d_]+")
_NUMBER = re.compile(r"[-+(]?(?:R?\$|€)? ?\d[\d.,:/() -]*%?")
_CODE = re.compile(
    r"\S*(?:://|@|_|\d[a-zA-Z]|[a-zA-Z]\d)\S*|www\.\S+|(?i:true|false)|[\[{][\"'{\[\]\d].*"
)
_REPLY = re.compile(
    r"(?i)^\W*(?:ol[aá]\b|hola\b|prezad|car[oa] |estimad|dear )"
    r"|\b(?:agradecemos|lamentamos|pedimos desculpas?"
    r"|(?:obrigad[oa]s?|gracias) (?:pel[oa]|por) (?:su[as]?|seu|tu|visita|avalia|coment|prefer"
    r"|feedback|compart|partilh|escolh)|thanks? (?:you )?for (?:your|staying|sharing|choosing"
    r"|taking)|nossa equipe?a?|nuestro equipo|our team|ficamos (?:muito )?felizes (?:em saber|que)"
    r"|sentimos muito|lo sentimos|nos alegra|que bom (?:que|saber)|volte sempre|vamos melhorar"
    r"|we(?: a|')re (?:so |very )?(?:sorry|glad|delighted)"
    r"|esperamos (?:receb|v[eê]-|rev[eê]-))"
)
# The lower-case words of names, such as "Pousada do Sol".
_PARTICLES = frozenset(
    [
        "a",
        "e",
        "o",
        "y",
        "as",
        "os",
        "da",
        "de",
        "do",
        "em",
        "la",
        "no",
        "na",
        "by",
        "of",
        "das",
        "del",
        "dos",
        "and",
        "the",
    ]
)


def is_date(text: str) -> bool:
    """A date that is spelt out, unlike a number that may count days or seconds."""
    spelt = len(text) < 65 and not re.fullmatch(r"[\d]+(?:[.,]\d+)?|\D*", text)
    return spelt and len(_WORD.findall(text)) < 8 and day_of(text, "dmy") is not None


def is_figure(cell: Any) -> bool:
    """Whether a cell is a number or a date, as a heading seldom is."""
    text = as_text(cell).strip()
    return bool(_NUMBER.fullmatch(text)) or is_date(text)


def _is_words(text: str) -> bool:
    return bool(_WORD.search(text)) and not _CODE.fullmatch(text) and not is_figure(text)


def is_sentence(text: str) -> bool:
    """Words that say something, unlike a name, a code or a one-word label."""
    words = _WORD.findall(text)
    if not _is_words(text) or len(words) < 2:
        return False
    ordinary = any(word.islower() and word not in _PARTICLES for word in words)
    return ordinary or len(words) > 6 or text.endswith(("!", "."))


class Contents:
    def __init__(self, name: str, sample: Sequence[dict[str, Any]]) -> None:
        self.name, self.hint, self.box = name, hint(name), hint(name).box
        #: A cell for each row of the sample, and some of those that are filled, from all over it.
        self.cells = [as_text(row.get(name))[:_CHARACTERS].strip() for row in sample]
        filled = list(filter(None, self.cells))
        self.filled = filled[:: len(filled) // _CELLS + 1]

    def share(self, test: Callable[[str], Any]) -> float:
        return sum(bool(test(cell)) for cell in self.filled) / max(len(self.filled), 1)

    @cached_property
    def has_words(self) -> bool:
        return self.share(_is_words) >= 0.5

    @cached_property
    def repeats(self) -> bool:
        """A few values over and over: labels, places, or a place's blurb."""
        return 0 < 2 * len(set(self.filled)) <= len(self.filled)

    @cached_property
    def is_prose(self) -> bool:
        return not self.repeats and self.share(is_sentence) >= 0.4

    @cached_property
    def length(self) -> float:
        return median([len(cell.split()) for cell in self.filled] or [0])

    @cached_property
    def is_reply(self) -> bool:
        return self.share(_REPLY.search) >= 0.4

    def pairs(self, other: "Contents") -> list[tuple[str, str]]:
        """This column's cell and another's, in the rows that have both."""
        return [pair for pair in zip(self.cells, other.cells, strict=True) if all(pair)]

    def follows(self, other: "Contents") -> bool:
        """Whether the other column's value nearly always settles this one's."""
        pairs = set(self.pairs(other))
        return bool(pairs) and len(pairs) <= 1.05 * len({theirs for _, theirs in pairs})


def contents_of(table: Table) -> list[Contents]:
    columns = [Contents(name, table.sample) for name in table.columns]
    if len({column.box for column in columns} - {None}) == 1:
        for column in columns:  # "Gostou? Conte como foi" asks for more than praise.
            column.box = column.box if column.hint.known and "?" not in column.name else None
    return columns


def best(columns: Sequence[Contents], rank: Callable[[Contents], Any]) -> list[Contents]:
    """The columns that share the highest rank. A false rank is none."""
    ranks = [rank(column) for column in columns]
    top = max(filter(None, ranks), default=None)
    return [column for column, own in zip(columns, ranks, strict=True) if own and own == top]
