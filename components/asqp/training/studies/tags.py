"""Scores of aspects as B, I and O tags, as the VerbaNexAI paper reports them."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from asqp import annotations
from asqp.models.bio import TAGS, encode_tags
from asqp.schema import ASPECTS
from asqp.scoring import make_aspect_scorer
from asqp.scoring.labels import score_labels


def aspect_tags(doc: Doc, annotated: Doc) -> list[str]:
    """The tags of `doc`'s tokens, for the aspects of `annotated`, which has the same text."""
    ranges = annotations.token_ranges(doc, annotated, ASPECTS)
    return [TAGS[tag] for tag in encode_tags(len(doc), ranges)]


def score_tags(examples: Sequence[Example]) -> dict[str, Any]:
    gold = [tag for eg in examples for tag in aspect_tags(eg.predicted, eg.reference)]
    found = [tag for eg in examples for tag in aspect_tags(eg.predicted, eg.predicted)]
    return score_labels(gold, found)


def _score(examples: Iterable[Example], **_: Any) -> dict[str, float]:
    examples = list(examples)
    return {**make_aspect_scorer()(examples), "tag_macro_f": score_tags(examples)["macro_f"]}


@registry.scorers("asqp.tag_scorer.v1")
def make_tag_scorer() -> Callable:
    return _score
