"""Score the normaliser on the Enelvo corpus of noisy Portuguese."""

import re
from collections import Counter
from pathlib import Path

from asqp.language import spelling
from asqp.training.corpus import blank
from asqp.training.measure import write_metrics

_NOTE = re.compile(r"(.+?),(\d+)-(\d+),([^,]*),(.*)")
#: Spelling, abbreviation and internet slang. The other tags mark names, acronyms and junk.
_ERRORS = ("O", "OC", "AB", "IN")


def score_normalizer(gold: Path, output: Path) -> None:
    """Write how many of GOLD's errors are corrected, and how many correct words are changed."""
    nlp = blank("pt")
    nlp.add_pipe("asqp_normalizer")
    counts: Counter[str] = Counter()
    for block in filter(str.strip, gold.read_text(encoding="utf-8").split("<ann>")):
        first, *lines = block.strip("\n").split("\n")
        notes = [note for line in lines if (note := _NOTE.fullmatch(line))]
        counts["unreadable notes"] += len(lines) - len(notes)
        # By word: the corpus marks a word's first use and not always its later ones.
        marked = {note[1].lower(): (note[4], note[5].strip().lower()) for note in notes}
        for token in nlp(first.partition("\t")[2]):
            word = spelling.fold(token.text)
            if word not in marked and token.is_alpha:
                counts["correct words"] += 1
                counts["correct words changed"] += token.norm_ != word
            elif word in marked and marked[word][0] in _ERRORS and marked[word][1]:
                counts["errors"] += 1
                counts["errors changed"] += token.norm_ != word
                counts["errors corrected"] += token.norm_ == marked[word][1]
    rates = {
        "precision": counts["errors corrected"] / max(counts["errors changed"], 1),
        "recall": counts["errors corrected"] / max(counts["errors"], 1),
        "share of correct words changed": counts["correct words changed"] / counts["correct words"],
    }
    write_metrics(output, {**counts, **rates})
    print("\n".join(f"{name}: {value:.4g}" for name, value in {**counts, **rates}.items()))
