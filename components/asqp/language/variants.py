"""Keys under which a report counts variants as one: pequeno and pequenos, wc and bathroom."""

import re
from functools import cache, lru_cache

from Stemmer import Stemmer

from asqp.language import lexicon, spelling
from asqp.language.terms import term

#: The columns of `data/synonyms.txt`.
_LANGUAGES = ("pt", "en", "es", "fr", "de", "it")
_ANY_LANGUAGE = "xx"
_ELIDED_ARTICLE = re.compile(r"^l ?['’]")
_WORD = re.compile(r"\w+|[^\w\s.,;:!?'’\"/()-]")


def name_key(name: str) -> str:
    """The same for "Pousada São João" and "pousada sao  joao"."""
    return " ".join((name if name.isascii() else lexicon.strip_accents(name)).casefold().split())


@cache
def _stemmer(language: str) -> Stemmer | None:
    try:
        return Stemmer(language)
    except KeyError:  # Snowball does not have every language.
        return None


def _words(text: str) -> list[str]:
    return _WORD.findall(_ELIDED_ARTICLE.sub("", text.lower()))


def _base(text: str, language: str, stem: bool) -> str:
    words = spelling.standard(_words(text), language)
    words = term(" ".join(words), language).replace("-", " ").split()
    if stem and (stemmer := _stemmer(language)):
        words = stemmer.stemWords(words)
    return name_key(" ".join(words))


@cache
def _synonyms() -> dict[str, dict[str, list[str]]]:
    """By each meaning's key, its words in each language."""
    lines = (lexicon.DATA / "synonyms.txt").read_text(encoding="utf-8").splitlines()
    return {
        f"={number}": {
            code: [word.strip() for word in cell.split(",")]
            for code, cell in zip(_LANGUAGES, line.split("|"), strict=True)
        }
        for number, line in enumerate(lines)
        if not line.startswith("#")
    }


@cache
def _meanings(language: str, stem: bool) -> dict[str, str]:
    """From a word's base to its meaning's key."""
    return {
        _base(word, language, stem): key
        for key, meaning in _synonyms().items()
        for code, words in meaning.items()
        if language in (code, _ANY_LANGUAGE)
        for word in words
    }


@lru_cache(maxsize=2**16)
def _key(text: str, language: str, stem: bool) -> str:
    base = _base(text, language, stem)
    meaning = _meanings(language, stem).get(base)
    if not meaning:  # A word or two is often too little to tell its language by.
        meaning = _meanings(_ANY_LANGUAGE, False).get(" ".join(_words(name_key(text))))
    return meaning or base or text


def aspect_key(words: str, language: str) -> str:
    """Portuguese nouns are only put in the singular: by their stems, bolo and bola would be one."""
    return _key(words, language, language != "pt")


def phrase_key(words: str, language: str) -> str:
    return _key(words, language, True)


def translation(key: str, language: str) -> str | None:
    """The usual word for a key, if it is one of the synonyms'."""
    return _synonyms()[key][language][0].lower() if key in _synonyms() else None
