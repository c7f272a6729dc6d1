"""The counts that the terminal, the workbook and the report all show."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from asqp.analysis import headings
from asqp.analysis.record import Record, findings
from asqp.schema import NEGATIVE, NEUTRAL, POSITIVE

STATUSES = ("ok", "empty", "other_language", "too_long", "error")
# What turns an opinion word around. "Sem dúvida ótimo" and "não só limpo" are plain praise.
_EITHER = r"n[aã]o (?:ach|consider)\w+(?: \w+){0,3}|n[aã]o|nada|nunca|longe de|deixou de"
_WISH = r"(?:pod|dev|precis)\w+ (?:de )?(?:ser|estar|ter)(?: \w+){0,2}"
_WITHOUT = r"(?:sem|nenhuma?|zero)(?: qualquer| nenhuma?)?"
_NEGATION = {
    NEGATIVE: re.compile(rf"(?i)\b(?:{_WISH}|{_EITHER}|nem|pouco|mal|sem)(?: \w+){{0,2}} $"),
    POSITIVE: re.compile(rf"(?i)\b(?:(?:{_EITHER})(?: (?!s[oó] |apenas )\w+){{0,2}}|{_WITHOUT}) $"),
}


def tone(polarity: str) -> str:
    """POS, NEG or NEU for any corpus' name of a polarity, such as "Positive"."""
    start = polarity[:3].upper()
    return start if start in (POSITIVE, NEGATIVE) else NEUTRAL


class Tally(Counter[str]):
    """Opinions by tone."""

    @property
    def share(self) -> float | None:
        """Praise as a share of praise and complaints."""
        sided = self[POSITIVE] + self[NEGATIVE]
        return self[POSITIVE] / sided if sided else None


def _wording(text: str, opinion: Record, side: str) -> str:
    """An opinion's words. The corpus marks only "limpo" in the complaint "não era limpo"."""
    before = text[max(opinion["start"] - 40, 0) : opinion["start"]]
    negation = _NEGATION[side].search(before) if side in _NEGATION else None
    return f"{negation[0] if negation else ''}{opinion['text']}".lower()


def _note_types(seen: dict[str, set[str]], values: dict[str, Any]) -> None:
    for name, value in values.items():
        kinds = seen.setdefault(name, set())
        if value is not None:
            kinds.add(type(value).__name__)


class Summary:
    def __init__(self) -> None:
        self.statuses: Counter[str] = Counter()
        self.total = Tally()
        self.categories: dict[str, Tally] = defaultdict(Tally)
        self.terms: dict[str, Tally] = defaultdict(Tally)
        self.opinions: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        #: The records' keys, and their source columns and labels with the types of their values.
        self.keys: set[str] = set()
        self.sources: dict[str, set[str]] = {}
        self.labels: dict[str, set[str]] = {}
        #: Things that the user should know about the output.
        self.notes: list[str] = []

    def add(self, records: Iterable[Record]) -> None:
        for record in records:
            self.statuses[record["status"]] += 1
            self.keys.update(record)
            _note_types(self.sources, record["source"])
            _note_types(self.labels, record["labels"])
            for finding in findings(record):
                if finding["opinion"]:
                    side, term = tone(finding["polarity"]), finding["term"]
                    for tally in (
                        self.total,
                        self.categories[finding["category"]],
                        self.terms[term],
                    ):
                        tally[side] += 1
                    self.opinions[term, side][
                        _wording(record["text"], finding["opinion"], side)
                    ] += 1

    def context_columns(
        self, date: str | None = None, group: str | None = None
    ) -> list[str | None]:
        """The date column and the group column: those asked for, or those with a usual name."""
        names = list(self.sources)
        return [
            headings.find(names, asked) if asked else headings.guess(names, usual)
            for asked, usual in [(date, headings.DATE), (group, headings.GROUP)]
        ]

    def ranked_categories(self) -> list[tuple[str, Tally]]:
        return sorted(self.categories.items(), key=lambda item: (-item[1].total(), item[0]))

    def ranked_terms(self, side: str | None, limit: int) -> list[tuple[str, Tally]]:
        """The terms with the most opinions of one tone, or of any."""
        counts = {t: tally[side] if side else tally.total() for t, tally in self.terms.items()}
        best = sorted(filter(counts.get, counts), key=lambda term: (-counts[term], term))
        return [(term, self.terms[term]) for term in best[:limit]]

    def usual_opinions(self, term: str, side: str, limit: int) -> list[tuple[str, int]]:
        return self.opinions.get((term, side), Counter()).most_common(limit)
