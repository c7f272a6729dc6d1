"""Join labelled clauses at random, so that a student learns that each has its own polarity.

Real sentences rarely mix praise and complaint without a "mas", and a teacher that labelled such a
sentence whole would give "quarto limpo e cama ruim" two complaints.
"""

import random
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc
from spacy.vocab import Vocab

from asqp import annotations
from asqp.models.tagger import OUTSIDE
from asqp.schema import Quad, QuadRecord, Review
from asqp.training.corpus import blank, read_docs, write_docs

_JOINTS = ["e", "e", "e", ",", ",", ",", ".", ";", "\n", "mas", ""]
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
        if not 2 <= end - start <= _LONGEST or tags[start:end].max(axis=2).min() < _SURE:
            continue
        inside = [
            (quad, [start <= span.start and span.end <= end for span in quad[:2]])
            for quad in quads
            if quad.score > 1 - _SURE
        ]
        own = [quad for quad, ends in inside if all(ends)]
        if own and not any(any(ends) and not all(ends) for _, ends in inside):
            yield _Clause(doc, start, end, own)


def _join(vocab: Vocab, clauses: list[_Clause]) -> Doc:
    words: list[str] = []
    tags, shifts = [], []
    for i, clause in enumerate(clauses):
        shifts.append(len(words) - clause.start)
        words += [token.text for token in clause.doc[clause.start : clause.end]]
        tags.append(annotations.get_soft_tags(clause.doc)[clause.start : clause.end])
        if joint := random.choice(_JOINTS if i + 1 < len(clauses) else [".", "!", ""]):
            words.append(joint)
            tags.append(np.zeros_like(tags[-1][:1]))
            tags[-1][..., OUTSIDE] = 1
    doc, quads = Doc(vocab, words=words), []
    for clause, shift in zip(clauses, shifts, strict=True):
        for quad in clause.quads:
            a, o = (annotations.offsets(doc[s.start + shift : s.end + shift]) for s in quad[:2])
            quads.append(QuadRecord(a, o, quad.category, quad.polarity, quad.score))
    annotations.annotate(doc, Review("", doc.text, quads))
    annotations.set_soft_tags(doc, np.concatenate(tags))
    return doc


def mix_clauses(taught: list[Path], output: Path, count: int = 5000) -> None:
    """Write --count texts to OUTPUT, of clauses from the teacher-labelled files TAUGHT."""
    random.seed(0)
    nlp, by_polarity = blank("pt"), defaultdict(list)
    for doc in read_docs(nlp, taught):
        for clause in _clauses(doc):
            by_polarity[clause.quads[0].polarity].append(clause)
    kinds = list(by_polarity.values())
    weights = [len(clauses) ** 0.5 for clauses in kinds]  # Towards the rarer polarities.
    picks = (random.choices(kinds, weights, k=random.randint(2, 4)) for _ in range(count))
    write_docs((_join(nlp.vocab, list(map(random.choice, pick))) for pick in picks), output)
