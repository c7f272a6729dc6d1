"""One name for the variants of a word: Quarto, quartos and QUARTO are all "quarto"."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from asqp.language import lexicon

# Plural endings with their singulars, the most specific first.
_ENDINGS = [
    ("ões", "ão"),
    ("ães", "ão"),
    ("ais", "al"),
    ("éis", "el"),
    ("eis", "el"),
    ("eis", "il"),
    ("óis", "ol"),
    ("ns", "m"),
    ("res", "r"),
    ("zes", "z"),
    ("eses", "ês"),
    ("s", ""),
    ("is", "il"),
]


def _singular(word: str) -> str:
    """The most frequent dictionary word that `word` can be the plural of."""
    if not word.endswith("s") or len(word) < 3 or word in lexicon.rules()["invariable"].split():
        return word
    ranks = lexicon.ranks()
    forms = [word.removesuffix(plural) + one for plural, one in _ENDINGS if word.endswith(plural)]
    return min((form for form in forms if form in ranks), key=ranks.__getitem__, default=word)


@lru_cache(maxsize=2**14)
def term(normalized: str, lang: str) -> str:
    """The term for an aspect's normalised words. Only Portuguese is put in the singular."""
    words = normalized.replace("-", " ").split()
    if lang != "pt":
        return " ".join(words)
    rules = lexicon.rules()
    # The head and its adjectives inflect; what follows a preposition does not (sala de jogos).
    links = rules["connectives"].split()
    head = next((i for i, word in enumerate(words) if word in links), len(words))
    name = " ".join([*map(_singular, words[:head]), *words[head:]])
    return str(rules["terms"].get(name, name))


def usual_spellings(labels: Iterable[str]) -> dict[str, str]:
    """For each label, the commonest of those that differ from it only in how they are typed."""
    counts = Counter(labels)
    keys = {x: unicodedata.normalize("NFKC", x).strip().rstrip(".").casefold() for x in counts}
    usual = {keys[label]: label.strip() for label, _ in reversed(counts.most_common())}
    return {label: usual[key] for label, key in keys.items()}
