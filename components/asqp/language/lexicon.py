"""The Portuguese word lists in `data/`."""

import gzip
import tomllib
import unicodedata
from functools import cache
from pathlib import Path
from typing import Any

DATA = Path(__file__).parent / "data"
WORDS = DATA / "pt_words.txt.gz"
ACCENTS = DATA / "pt_accents.txt.gz"


def strip_accents(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


def _lines(path: Path) -> list[str]:
    return gzip.decompress(path.read_bytes()).decode().splitlines()


@cache
def ranks() -> dict[str, int]:
    """Correctly spelt words, each with its place in order of frequency."""
    return {word: rank for rank, word in enumerate(_lines(WORDS))}


@cache
def accents() -> dict[str, str]:
    """From a form with no accents to the one word that it can stand for."""
    return dict(line.split() for line in _lines(ACCENTS))


@cache
def rules() -> dict[str, Any]:
    """Abbreviations, closed word classes and the like: see `data/pt.toml`."""
    return tomllib.loads((DATA / "pt.toml").read_text(encoding="utf-8"))
