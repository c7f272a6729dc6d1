"""A pipeline's errors, sorted by kind."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from asqp.schema import QuadRecord, Review, is_present
from asqp.scoring.coverage import overlap

ERROR_KINDS = ("missed", "spurious", "boundary", "wrong pair", "topic", "category", "polarity")
_NEAREST_FIRST = ("right", "topic", "category", "polarity", "boundary", "wrong pair")


class Error(NamedTuple):
    """A gold quad, a predicted quad, or one of each that nearly agree."""

    review: Review
    kind: str
    gold: QuadRecord | None
    predicted: QuadRecord | None


def _kind(gold: QuadRecord, guess: QuadRecord) -> str | None:
    if gold[:2] == guess[:2]:
        labels = ("topic", "category", "polarity")
        return next((x for x in labels if getattr(gold, x) != getattr(guess, x)), "right")
    spans = (gold.aspect, guess.aspect), (gold.opinion, guess.opinion)
    touching = [overlap(a, b) for a, b in spans if is_present(a) or is_present(b)]
    return "boundary" if all(touching) else "wrong pair" if any(touching) else None


def errors(gold: Sequence[Review], predicted: Sequence[Review]) -> Iterator[Error]:
    """Each wrong or missing quad once, matched with its nearest counterpart if it has one."""
    for truth, guess in zip(gold, predicted, strict=True):
        missed, spurious = list(truth.quads), list(guess.quads)
        for kind in _NEAREST_FIRST:
            for quad in list(missed):
                match = next((other for other in spurious if _kind(quad, other) == kind), None)
                if match is not None:
                    missed.remove(quad)
                    spurious.remove(match)
                    if kind != "right":
                        yield Error(truth, kind, quad, match)
        yield from (Error(truth, "missed", quad, None) for quad in missed)
        yield from (Error(truth, "spurious", None, quad) for quad in spurious)
