"""Join labelled clauses at random, so that a model learns that each has its own polarity.

Real sentences rarely mix praise and complaint without a "mas", so a model trained on them
alone gives "quarto limpo e cama ruim" two complaints. They seldom negate a complaint
either, or negate from afar, so it misreads "não é ruim" and "não achei o quarto limpo".
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc, Span

from asqp import annotations
from asqp.language import lexicon
from asqp.models.tagger import BEGIN, INSIDE, OUTSIDE
from asqp.schema import Quad, QuadRecord, Review

_JOINTS = [",", ",", ",", ".", ";", "\n", ""]
_CONJUNCTIONS = {"pt": ["e", "e", "e", "mas"]}
_LONGEST = 10  # Tokens.
_SURE = 0.7
_REWORDED = 0.5  # Of the clauses that can be.


class _Clause(NamedTuple):
    doc: Doc
    start: int
    end: int
    quads: list[Quad]
    lead: Sequence[str] = ()  # New words before it.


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


def _edit(clause: _Clause, start: int, end: int, new: list[str]) -> _Clause:
    """`clause` with `new` words for tokens `start` to `end`: one whole span, or part of none."""
    old = clause.doc
    words = [t.text for t in old[clause.start : start]] + new
    doc = Doc(old.vocab, words=words + [t.text for t in old[end : clause.end]])

    def move(span: Span) -> Span:
        first, last = (i + (i >= end) * (len(new) - end + start) for i in (span.start, span.end))
        return doc[first - clause.start : last - clause.start]

    if (tags := annotations.get_soft_tags(old)) is not None:
        later = [tags[start][:, [OUTSIDE, INSIDE, BEGIN]]] * (len(new) - 1)  # I where it has B.
        own = [tags[start], *later] if new else []
        rows = [*tags[clause.start : start], *own, *tags[end : clause.end]]
        annotations.set_soft_tags(doc, np.array(rows))
    quads = [q._replace(aspect=move(q.aspect), opinion=move(q.opinion)) for q in clause.quads]
    return _Clause(doc, 0, len(doc), quads, clause.lead)


def _reframe(clause: _Clause, opposites: Sequence[str]) -> _Clause | None:
    """From "O quarto é ruim" to "Não achei o quarto ruim". Only that kind of clause is safe."""
    doc, quads, rules = clause.doc, clause.quads, lexicon.rules()
    opinion, polarity = clause.end - 1, quads[0].polarity
    verb = opinion - 1 - (doc[opinion - 1].lower_ == "muito")
    if (
        polarity not in opposites
        or any(q.opinion.start != opinion or q.aspect.end > verb for q in quads)
        or doc[verb].lower_ not in rules["copulas"].split()
        or any(t.lower_ in rules["negations"].split() for t in doc[clause.start : clause.end])
    ):
        return None
    start = min(quad.aspect.start for quad in quads)
    start -= start > clause.start and doc[start - 1].lower_ in rules["determiners"].split()
    frames = rules["frames"]
    frame = random.choice(frames["opposite"] + frames["same"])
    if frame in frames["opposite"]:
        polarity = opposites[1 - opposites.index(polarity)]
    before, after = (part.format(verb=doc[verb].text).split() for part in frame.split("X"))
    framed = _Clause(doc, start, clause.end, [q._replace(polarity=polarity) for q in quads], before)
    return _edit(framed, verb, opinion, after)


def _reword(clause: _Clause) -> _Clause:
    """At random, put in a word for the aspect that the corpus lacks, such as "pousada"."""
    aspect = clause.quads[0].aspect
    spans = {(span.start, span.end) for quad in clause.quads for span in quad[:2]}
    alone = sum(start < aspect.end and aspect.start < end for start, end in spans) == 1
    alike = lexicon.rules()["alike"].get(aspect.text.lower())
    if not (alike and alone) or random.random() > _REWORDED:
        return clause
    return _edit(clause, aspect.start, aspect.end, random.choice(alike).split())


def _join(clauses: list[_Clause]) -> Doc:
    vocab = clauses[0].doc.vocab
    joints = _JOINTS + _CONJUNCTIONS.get(vocab.lang, [])
    words: list[str] = []
    shifts = []
    for i, clause in enumerate(clauses):
        words += clause.lead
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
        for (_, start, end, *_), shift, tags in zip(clauses, shifts, soft, strict=True):
            joined[start + shift : end + shift] = tags[start:end]
        annotations.set_soft_tags(doc, joined)
    return doc


def mix_clauses(docs: list[Doc], count: int, opposites: Sequence[str] = ()) -> Iterator[Doc]:
    """`count` texts of two to four clauses from gold or teacher-labelled `docs`.

    Some Portuguese clauses are reworded, or put in a frame that may swap the two `opposites`.
    """
    portuguese = any(doc.lang_ == "pt" for doc in docs[:1])
    by_kind = defaultdict(list)
    for clause in (clause for doc in docs for clause in _clauses(doc)):
        by_kind[clause.quads[0].polarity, False].append(clause)
        if portuguese and (framed := _reframe(clause, opposites)):
            by_kind[framed.quads[0].polarity, True].append(framed)
    kinds = list(by_kind.values())
    weights = [len(clauses) ** 0.5 for clauses in kinds]  # Towards the rarer kinds.
    for _ in range(count if kinds else 0):
        clauses = map(random.choice, random.choices(kinds, weights, k=random.randint(2, 4)))
        yield _join(list(map(_reword, clauses) if portuguese else clauses))
