"""Find the words that signal a new topic, such as "vegan" and "gluten" for dietary needs."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from spacy.tokens import Doc

from asqp import annotations
from asqp.pipeline.cues import END, keys
from asqp.schema import REACH, Review, is_present

_STEM = 5  # The first letters, by which the forms of a word are grouped.
_LONGEST = 9  # Letters of a cue, so that it fits endings that were not seen.
_FEWEST = 2  # Reviews that a cue must explain and no other does.
_DOUBT = 3  # Uses away from the topic that every word is assumed to have.
_LEAST = 0.3  # Of the reviews with a word, the share that it explains, where a miss counts twice.

#: A use of a word: its review, its form, and the quads of the topic that it is near.
Use = tuple[int, str, set[int]]


def _uses(
    topic: str, reviews: Sequence[Review], docs: Sequence[Doc]
) -> tuple[dict[str, list[Use]], list[set[str]]]:
    """The uses of each stem, and the stems in the topic's aspects and in its opinions."""
    uses, named = defaultdict(list), [set[str](), set[str]()]
    for number, (review, doc) in enumerate(zip(reviews, docs, strict=True)):
        own, near = keys(doc), defaultdict(set)
        for i, quad in enumerate(q for q in review.quads if q.topic == topic):
            for stems, where in zip(named, (quad.aspect, quad.opinion), strict=True):
                if is_present(where):
                    start, end = annotations.token_range(doc, where)
                    stems.update(key[:_STEM] for key in own[start:end] if key[0].isalpha())
                    for token in range(start - REACH, end + REACH):
                        near[token].add(i)
        for token, key in enumerate(own):
            uses[key[:_STEM]].append((number, key, near[token]))
    return uses, named


def _shared_start(forms: list[str]) -> str:
    """The longest that nearly all have: "vegetaria", though one guest wrote "vegetal"."""
    starts = Counter(form[:end] for form in forms for end in range(1, len(form) + 1))
    start = max((x for x, count in starts.items() if count >= 0.85 * len(forms)), key=len)
    return start[:_LONGEST].removesuffix(END) if start[_STEM:] else start


def find_cues(topic: str, reviews: Sequence[Review], docs: Sequence[Doc]) -> list[str]:
    """Take the surest word, then the surest for the quads that are left, and so on.

    Those of aspects go first: in a small sheet, "accept" looks as sure a sign of pets as "dog".
    """
    (uses, named), cues = _uses(topic, reviews, docs), []
    explained: set[tuple[int, int]] = set()

    def merit(stem: str) -> float:
        hits = {n for n, _, quads in uses[stem] if any((n, i) not in explained for i in quads)}
        misses = {n for n, _, quads in uses[stem] if not quads}
        return (len(hits) >= _FEWEST) * len(hits) / (len(hits) + 2 * len(misses) + _DOUBT)

    for stems in map(sorted, named):
        while stems and merit(stem := max(stems, key=merit)) >= _LEAST:
            cues.append(cue := _shared_start([key for _, key, quads in uses[stem] if quads]))
            explained |= {(n, i) for n, x, quads in uses[stem] if x.startswith(cue) for i in quads}
            uses[stem] = [use for use in uses[stem] if not use[1].startswith(cue)]
    return cues
