"""The polarity of a Portuguese opinion, where its words leave no doubt.

A model learns polarity from few complaints and a narrow vocabulary. It guesses at a rare word
("irrepreensível"), and takes a wish ("poderia ser mais limpo") for praise.
"""

import re
import tomllib
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import takewhile

from asqp.language import lexicon
from asqp.schema import MAX_WORD, NEGATIVE, POSITIVE

_BEFORE, _AFTER = 20, 5  # Tokens of context.
_OPPOSITE = {POSITIVE: NEGATIVE, NEGATIVE: POSITIVE}
_FRESH_START = frozenset([".", "!", "?", ";", "mas", "porem", "contudo", "entanto"])
_CLAUSE_END = frozenset([".", "!", ";", ":", ",", "(", ")", "e", "mas"])
#: An adjective's ending, and the endings of its other forms. The first that fits is taken.
_ENDINGS = {
    "bom": "boa bons boas",
    "mau": "ma maus",
    "vel": "veis bilissimo bilissima bilissimos bilissimas",
    "o": "a os as inho inha inhos inhas issimo issima issimos issimas",
    "e": "es issimo issima issimos issimas",
    "il": "is eis",
    "l": "is",
    "or": "ora ores oras",
    "r": "res",
    "m": "ns",
    "es": "eses",
    "z": "zes",
}


@cache
def _rules() -> tuple[dict[str, str], dict[str, re.Pattern[str]]]:
    """Every form of each adjective with its polarity, and the frames, all without accents."""
    text = (lexicon.DATA / "pt_polarity.toml").read_text(encoding="utf-8")
    data = tomllib.loads(lexicon.strip_accents(text))
    forms = {}
    for key, polarity in [("praise", POSITIVE), ("complaint", NEGATIVE)]:
        for word in data[key].split():
            ending = next(filter(word.endswith, _ENDINGS), "")
            for other in [ending, *_ENDINGS.get(ending, "").split()]:
                forms[word.removesuffix(ending) + other] = polarity
    for form in data["ambiguous"].split():
        del forms[form]
    parts = {name: f"(?:{'|'.join(choices)})" for name, choices in data["parts"].items()}
    frames = {
        name: re.compile(rf"(?<!\S)(?:{'|'.join(choices).format(**parts)})")
        for name, choices in data["frames"].items()
    }
    return forms, frames


@lru_cache(maxsize=2**14)
def _plain(word: str) -> str:
    """A line break is read as a comma: it may end an item of a list, or only wrap a sentence."""
    return "," if "\n" in word else lexicon.strip_accents(word).strip()


def _until(stops: frozenset[str], words: Iterable[str]) -> list[str]:
    plain = filter(None, (_plain(word[:MAX_WORD]) for word in words))
    return list(takewhile(lambda word: word not in stops, plain))


def settle(norms: Sequence[str], last: int) -> str | None:
    """The polarity of the opinion that ends on `norms[last]`, or None to leave it to the model.

    An idiom comes first. Then a listed adjective has its own polarity, or the other if denied.
    """
    forms, frames = _rules()
    word = _plain(norms[last][:MAX_WORD])
    before = _until(_FRESH_START, reversed(norms[max(last - _BEFORE, 0) : last]))
    lead = frames["emphasis"].sub("", " ".join([*reversed(before), ""]))
    after = " ".join([*_until(_CLAUSE_END, norms[last + 1 : last + 1 + _AFTER]), ""])

    def idiom(name: str) -> re.Match[str] | None:
        found = frames[name].finditer(f"{lead}{word} {after}")
        return next((match for match in found if match.start() <= len(lead) < match.end()), None)

    if idiom("complaint"):
        return NEGATIVE
    if frame := idiom("praise"):
        polarity, after = POSITIVE, ""
    elif word not in forms:
        return None
    else:
        frame = frames["denial"].search(lead)
        polarity = _OPPOSITE[forms[word]] if frame else forms[word]
    if frame:  # It has its own negation, so one in an earlier clause doesn't reach it.
        lead = lead[: frame.start()].rpartition(",")[2]
    return None if frames["doubt"].search(lead + after) else polarity
