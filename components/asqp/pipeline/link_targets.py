"""What the linker is to learn from a batch of examples."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from spacy.training import Example

from asqp import annotations
from asqp.errors import InputError
from asqp.models.candidates import Candidates, TokenRange, lay_out
from asqp.models.pairs import Scores
from asqp.schema import ASPECTS, COMPLETE, OPINIONS, QuadRecord, Review, is_present


@dataclass
class Labels:
    """Those of one scheme, in the order of its network's outputs."""

    polarities: list[str]
    #: (topic, category): of a pair in the complete scheme, and else of an aspect, with no topic.
    classes: list[tuple[str | None, str]]

    @classmethod
    def of(cls, reviews: Sequence[Review]) -> "Labels":
        quads = [quad for review in reviews for quad in review.quads]
        classes = {(quad.topic, quad.category) for quad in quads}
        return cls(sorted({quad.polarity for quad in quads}), sorted(classes, key=str))


def _one_hot(known: Sequence[Hashable], labels: Sequence[Hashable | None]) -> np.ndarray:
    """A row of zeros for None."""
    columns = {None: len(known), **{label: i for i, label in enumerate(known)}}
    if unknown := set(labels) - columns.keys():
        raise InputError(f"The linker has no label {min(map(str, unknown))}: call `add_label`.")
    return np.eye(len(known) + 1, len(known), dtype="float32")[[columns[x] for x in labels]]


def _stand_ins(
    gold: set[TokenRange], found: list[TokenRange], loose: bool
) -> list[tuple[TokenRange, TokenRange]]:
    """Gold and found spans in order, each with the gold span that it stands for, or itself.

    With `loose`, a span stands for the gold one that it overlaps most.
    """
    spans = {span: span for span in (*gold, *found)}
    for start, end in set(found) - gold if loose and gold else ():
        shared, nearest = max((min(end, b) - max(start, a), (a, b)) for a, b in gold)
        if shared > 0:
            spans[start, end] = nearest
    return sorted(spans.items())


def link_targets(
    examples: Sequence[Example], bounds: np.ndarray, scheme: str, labels: Labels, max_distance: int
) -> tuple[Candidates, Scores]:
    """The gold and predicted spans of the examples in `scheme`, and the truth about their pairs."""
    complete = scheme == COMPLETE
    spans: dict[str, list[list[tuple[TokenRange, TokenRange]]]] = {ASPECTS: [], OPINIONS: []}
    categories: list[tuple[None, str] | None] = []
    gold_pairs: dict[tuple, QuadRecord] = {}
    for number, example in enumerate(examples):
        doc = example.predicted
        own = annotations.get_scheme(doc) == scheme
        gold = annotations.to_review(example.reference) if own else Review("", "")
        tokens = partial(annotations.token_range, doc)
        for role, offsets in [(ASPECTS, gold.aspects), (OPINIONS, gold.opinions)]:
            found = [(span.start, span.end) for span in doc.spans.get(role, ()) if own]
            spans[role].append(_stand_ins(set(map(tokens, offsets)), found, complete))
        named = {tokens(where): (None, category) for where, category in gold.aspects.items()}
        categories += [named.get(span) for span, _ in spans[ASPECTS][-1]]
        for quad in gold.quads:
            keys = ((number, tokens(where)) if is_present(where) else None for where in quad[:2])
            gold_pairs[tuple(keys)] = quad

    ranges = (lay_out([[span for span, _ in doc] for doc in spans[r]], bounds) for r in spans)
    batch = Candidates.build(next(ranges), next(ranges), bounds, max_distance, complete)
    lefts, rights = (
        [*((number, gold) for number, doc in enumerate(docs) for _, gold in doc), None]
        for docs in spans.values()
    )
    quads = [gold_pairs.get((lefts[i], rights[j])) for i, j in batch.pairs.tolist()]
    links = np.array([quad is not None for quad in quads], "float32")
    polarities = _one_hot(labels.polarities, [quad and quad.polarity for quad in quads])
    if complete:
        topics = _one_hot(labels.classes, [quad and (quad.topic, quad.category) for quad in quads])
        return batch, Scores(np.zeros((len(categories), 0), "float32"), links, polarities, topics)
    no_topics = np.zeros((len(quads), 0), "float32")
    return batch, Scores(_one_hot(labels.classes, categories), links, polarities, no_topics)
