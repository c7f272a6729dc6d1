"""The report's and the workbook's wording, in Portuguese and English."""

import tomllib
from pathlib import Path

PAGE = Path(__file__).parent / "page"


class Words(dict[str, str]):
    def __init__(self, language: str) -> None:
        table = tomllib.loads((PAGE / "words.toml").read_text(encoding="utf-8"))
        super().__init__({key: texts[language] for key, texts in table.items()})

    def name(self, label: str) -> str:
        """A category or a status. One from another corpus keeps its own name."""
        return self.get(f"is_{label}", label)

    def number(self, count: int) -> str:
        return f"{count:,}".replace(",", self["thousands"])
