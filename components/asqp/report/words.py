"""The wording of the page, the workbook and the terminal, in Portuguese and English."""

import tomllib
from datetime import date
from pathlib import Path


class Words(dict[str, str]):
    def __init__(self, language: str) -> None:
        table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
        super().__init__({key: texts[language] for key, texts in table.items()})
        self.language = language

    def topic(self, name: str) -> str:
        """One from another corpus keeps its own name."""
        return self.get(f"topic_{name}", name)

    def number(self, value: float, digits: int = 0) -> str:
        marks = str.maketrans(",.", self["thousands"] + self["point"])
        return f"{value:,.{digits}f}".translate(marks)

    def percent(self, share: float) -> str:
        return f"{self.number(100 * share, int(0 < share < 0.0995))}%"

    def counted(self, key: str, count: int) -> str:
        return self[key].split("|")[0 if count == 1 else -1].format(count=self.number(count))

    def period(self, start: date, months: int) -> str:
        within = {
            1: self["months"].split()[start.month - 1],
            3: self["nth_quarter"].format(n=start.month // 3 + 1),
        }
        return f"{within.get(months, '')} {start.year}".strip()
