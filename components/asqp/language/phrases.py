"""What a language's word lists say about where a noun phrase begins and ends."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from asqp.language import lexicon


class Phrases(NamedTuple):
    #: Closed classes: articles, prepositions, conjunctions and pronouns.
    function_words: frozenset[str]
    #: For each word, the compound nouns that have it, and where.
    compounds: dict[str, list[tuple[list[str], int]]]


@cache
def phrases(language: str) -> Phrases:
    """Only Portuguese has lists."""
    if language != "pt":
        return Phrases(frozenset(), {})
    rules, compounds = lexicon.rules(), defaultdict(list)
    for words in map(str.split, rules["compounds"]):
        for place, word in enumerate(words):
            compounds[word].append((words, place))
    closed = " ".join(rules[key] for key in ("determiners", "connectives", "pronouns"))
    return Phrases(frozenset(closed.split()), dict(compounds))
