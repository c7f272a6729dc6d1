"""The standard spelling of words as they are typed in a review."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import groupby, product

from asqp.language import lexicon
from asqp.schema import EMOTICON, MAX_WORD

#: Short forms for training to type, among them ambiguous ones that are left as they are.
SHORT = {"muito": ["mt", "mto"], "não": ["n", "ñ"], "quarto": ["qto"], "para": ["p", "p/"]}

_MAX_RUNS = 6
_EMOTICON = re.compile(EMOTICON)
_LAUGHTER = re.compile(r"k{3,}|(?:rs){2,}r?|a?(?:ha){2,}h?|(?:he){2,}h?")
_LONG_RUN = re.compile(r"([^\W\d])\1{3,}")
# A doubled letter alone is ordinary (carro, pizza, Anna), unless it ends the word.
_STRETCHED = re.compile(r"([^\W\d])\1\1|([aeiouáéíóúêô])\2$|zz$")
_SUPERLATIVE = re.compile(r"(?<=\w\w)issim(?=[oa]s?$)")
_ROMAN = re.compile(r"[ivxlcdm]+")


def fold(text: str) -> str:
    """Lower case with composed accents."""
    return unicodedata.normalize("NFC", text.lower()).replace("\u00ad", "") or text


def _known(word: str) -> str | None:
    """The dictionary word that `word` is, abbreviates or is the unaccented form of."""
    rules = lexicon.rules()
    if word in rules["abbreviations"]:
        return str(rules["abbreviations"][word])
    if word in lexicon.ranks():
        return word
    return lexicon.accents().get(word if word.isascii() else lexicon.strip_accents(word))


def _unstretch(word: str) -> str | None:
    """The most frequent word that results when each run of a letter is cut to one or two."""
    runs = [(letter, len(list(run))) for letter, run in groupby(word)]
    if sum(length > 1 for _, length in runs) > _MAX_RUNS:
        return None
    choices = [(letter, letter * 2) if length > 1 else (letter,) for letter, length in runs]
    spellings = ["".join(letters) for letters in product(*choices)]
    if word.endswith("zz"):  # legalzz
        spellings.append(word.rstrip("z"))
    ranks = lexicon.ranks()
    words = [known for text in spellings if len(text) > 1 and (known := _known(text))]
    return min(words, key=lambda known: ranks.get(known, len(ranks)), default=None)


def _symbols(text: str) -> str:
    if _EMOTICON.fullmatch(text):
        return ":(" if text[-1] in "(/" else ":)"
    if not text.strip("!?"):
        return "?" if "?" in text else "!"
    if text.startswith(("..", "…")):
        return "..."
    if not text.strip("-"):
        return "-"
    return text[:3] if not text.strip(text[0]) and not text[0].isalnum() else text


@lru_cache(maxsize=2**16)
def normalize(text: str) -> str:
    """The standard form of a Portuguese token. Correct and ambiguous words keep their spelling."""
    word = fold(text)
    if not word[:1].isalpha():
        return _symbols(word)
    if _LAUGHTER.fullmatch(word):
        return "kkk"
    short = _LONG_RUN.sub(r"\1\1\1", word)
    if len(short) > MAX_WORD:
        return word
    if known := _known(word):
        return known
    if "-" in word:
        parts = word.split("-")
        # Single letters are not abbreviations inside a compound (q-tip).
        return "-".join(in_context([normalize(p) if len(p) > 1 else p for p in parts]))
    if _STRETCHED.search(short) and not (len(word) < 6 and _ROMAN.fullmatch(word)):
        word = _unstretch(short) or word
    return _SUPERLATIVE.sub("íssim", word)


@cache
def _ambiguous() -> frozenset[str]:
    return frozenset(phrase.split()[-1] for phrase in lexicon.rules()["phrases"])


def in_context(words: list[str]) -> list[str]:
    """Settle the ambiguous words that their neighbour gives away ("da manha")."""
    phrases = lexicon.rules()["phrases"]
    if _ambiguous().isdisjoint(words):
        return words
    return [phrases.get(f"{a} {b}", b) for a, b in zip(["", *words], words, strict=False)]


@lru_cache(maxsize=2**16)
def _foreign(text: str) -> str:
    word = fold(text)
    return word if word[:1].isalpha() else _symbols(word)


def standard(words: list[str], language: str) -> list[str]:
    """The norms of a text's words. Outside Portuguese, only case and punctuation change."""
    return (
        in_context(list(map(normalize, words))) if language == "pt" else list(map(_foreign, words))
    )
