"""Join labelled clauses at random, so that a model learns that each has its own polarity.

Real sentences rarely mix praise and complaint without a "mas", so a model trained on them
alone gives "quarto limpo e cama ruim" two complaints.
"""

import random
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc

from asqp import annotations
from asqp.models.tagger import OUTSIDE
from asqp.schema import Quad, QuadRecord, Review

_JOINTS = [",", ",", ",", ".", ";", "\n", ""]
_CONJUNCTIONS = {"pt": ["e", "e", "e", "mas"]}
_LONGEST = 10  # Tokens.
_SURE = 0.7


class _Clause(NamedTuple):
    doc: Doc
    start: int
    end: int
    quads: list[Quad]


def _clauses(doc: Doc) -> Iterator[_Clause]:
    """Short stretches between punctuation whose quads are all sure, and all inside them."""
    tags, quads = annotations.get_soft_tags(doc), annotations.get_quads(doc)
    stops = [token.i for token in doc if token.is_punct or token.is_space]
    for before, end in zip([-1, *stops], [*stops, len(doc)], strict=True):
        start = before + 1
        if not 2 <= end - start <= _LONGEST:
            continue
        if tags is not None and tags[start:end].max(axis=2).min() < _SURE:
            continue
        inside = [
            (quad, [start <= span.start and span.end <= end for span in quad[:2]])
            for quad in quads
            if quad.score > 1 - _SURE
        ]
        own = [quad for quad, ends in inside if all(ends)]
        if own and not any(any(ends) and not all(ends) for _, ends in inside):
            yield _Clause(doc, start, end, own)


def _join(clauses: list[_Clause]) -> Doc:
    vocab = clauses[0].doc.vocab
    joints = _JOINTS + _CONJUNCTIONS.get(vocab.lang, [])
    words: list[str] = []
    shifts = []
    for i, clause in enumerate(clauses):
        shifts.append(len(words) - clause.start)
        words += [token.text for token in clause.doc[clause.start : clause.end]]
        if joint := random.choice(joints if i + 1 < len(clauses) else [".", "!", ""]):
            words.append(joint)
    doc, quads = Doc(vocab, words=words), []
    for clause, shift in zip(clauses, shifts, strict=True):
        for quad in clause.quads:
            a, o = (annotations.offsets(doc[s.start + shift : s.end + shift]) for s in quad[:2])
            quads.append(QuadRecord(a, o, quad.category, quad.polarity, quad.score))
    annotations.annotate(doc, Review("", doc.text, quads))
    soft = [annotations.get_soft_tags(clause.doc) for clause in clauses]
    if all(tags is not None for tags in soft):
        joined = np.zeros((len(doc), *soft[0].shape[1:]), soft[0].dtype)
        joined[..., OUTSIDE] = 1
        for (_, start, end, _), shift, tags in zip(clauses, shifts, soft, strict=True):
            joined[start + shift : end + shift] = tags[start:end]
        annotations.set_soft_tags(doc, joined)
    return doc


def mix_clauses(docs: list[Doc], count: int) -> Iterator[Doc]:
    """`count` texts of two to four clauses from gold or teacher-labelled `docs`."""
    by_polarity = defaultdict(list)
    for clause in (clause for doc in docs for clause in _clauses(doc)):
        by_polarity[clause.quads[0].polarity].append(clause)
    kinds = list(by_polarity.values())
    weights = [len(clauses) ** 0.5 for clauses in kinds]  # Towards the rarer polarities.
    for _ in range(count if kinds else 0):
        picked = random.choices(kinds, weights, k=random.randint(2, 4))
        yield _join(list(map(random.choice, picked)))
