"""Derive the normaliser's word lists from word frequencies and spelling dictionaries."""

import gzip
import re
from collections import defaultdict
from pathlib import Path

import wordfreq

from asqp.language import lexicon

_DOMINANT = 0.9  # The share of an unaccented form's readings that makes one of them safe.


def build_word_lists(dictionaries: list[Path]) -> None:
    """Rebuild the package's word lists.

    DICTIONARIES have one correct word a line: /usr/share/dict/brazilian and
    /usr/share/dict/portuguese, from Debian's wbrazilian and wportuguese.
    """
    frequency = wordfreq.get_frequency_dict("pt")
    restore = set(lexicon.rules()["restore"].split())
    correct = {w for path in dictionaries for w in path.read_text("utf-8").lower().split()}
    correct = (correct | restore) - {lexicon.strip_accents(word) for word in restore}
    words = [word for word in frequency if word in correct]

    readings = defaultdict(list)
    for word in words:
        readings[lexicon.strip_accents(word)].append(word)
    accents = {}
    for plain, forms in readings.items():
        best = forms[0]
        # Brazil's ô and ê are Portugal's ó and é: two spellings of one word.
        same = str.maketrans("ôê", "óé")
        variants = [w for w in forms if w[:-2].translate(same) == best[:-2].translate(same)]
        share = sum(frequency[w] for w in variants if w[-2:] == best[-2:])
        if (
            plain not in correct
            and len(plain) > 1
            and share >= _DOMINANT * sum(frequency[w] for w in forms)
            and (share > frequency.get(plain, 0) or best in restore)
        ):
            accents[plain] = best

    english = [w for w in wordfreq.top_n_list("en", 30_000) if re.search(r"([aeiouz])\1$", w)]
    english = [w for w in english if not re.search(r"(.)\1\1", w)]
    words += [w for w in [*lexicon.rules()["keep"].split(), *english] if w not in correct]
    lexicon.WORDS.write_bytes(gzip.compress("\n".join(words).encode(), mtime=0))
    pairs = "\n".join(f"{plain} {word}" for plain, word in sorted(accents.items()))
    lexicon.ACCENTS.write_bytes(gzip.compress(pairs.encode(), mtime=0))
