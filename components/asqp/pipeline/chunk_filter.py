"""The component that fits aspects to noun phrases, and drops those that cannot be one."""

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from asqp import annotations
from asqp.language.phrases import Phrases, phrases
from asqp.schema import ASPECTS, OPINIONS

_EDGE_POS = frozenset(["DET", "ADP", "CCONJ", "SCONJ", "PRON"])


def is_edge(token: Token, alone: bool, known: Phrases) -> bool:
    if token.norm_ in known.function_words or token.is_punct or token.is_space:
        return True
    # A tagger's word alone drops no aspect but a pronoun: it errs on informal text.
    return token.pos_ == "PRON" if alone else token.pos_ in _EDGE_POS and token.is_stop


def _compound(token: Token, known: Phrases) -> tuple[int, int]:
    """The tokens of the compound that `token` is in, or its own."""
    for words, place in known.compounds.get(token.norm_, ()):
        # Any white space but one plain space is a token, which may lie between the words.
        near = token.doc[max(token.i - 2 * place, 0) : token.i + 2 * (len(words) - place)]
        read = [t for t in near if not t.is_space]
        read = read[max(read.index(token) - place, 0) :][: len(words)]
        if [t.norm_ for t in read] == words:
            return read[0].i, read[-1].i + 1
    return token.i, token.i + 1


def _fit(span: Span, known: Phrases) -> Span:
    doc, start, end = span.doc, span.start, span.end
    while start < end and is_edge(doc[start], end - start == 1, known):
        start += 1
    while start + 1 < end and is_edge(doc[end - 1], False, known):
        end -= 1
    if start < end:
        first, last = _compound(doc[start], known)
        start, end = first, last if end <= last else _compound(doc[end - 1], known)[1]
    return span if (start, end) == (span.start, span.end) else Span(doc, start, end, span.label)


class ChunkFilter:
    """Trim function words and punctuation from both ends of an aspect; drop it if none is left.

    Function words are closed classes, so for Portuguese a list finds them without a model. In a
    pipeline with a tagger, a word's tag counts too. An aspect that is part of a compound noun
    grows to all of it.
    """

    def __init__(self, strict: bool) -> None:
        self.strict = strict

    def __call__(self, doc: Doc) -> Doc:
        if ASPECTS not in doc.spans or annotations.is_given(doc, ASPECTS):
            return doc
        known = phrases(annotations.language_of(doc))
        found = annotations.scored_spans(doc, ASPECTS)
        kept: list[tuple[Span, float]] = []
        for span, score in found:
            span = _fit(span, known)
            if kept and span.start < kept[-1][0].end:  # Two parts of one compound.
                before, other = kept.pop()
                span, score = Span(doc, before.start, span.end, span.label), max(score, other)
            if len(span):
                kept.append((span, score))
        if self.strict and kept:
            nominal = {token.i for chunk in doc.noun_chunks for token in chunk}
            kept = [(span, p) for span, p in kept if any(token.i in nominal for token in span)]
        _replace(doc, ASPECTS, found, kept)
        if OPINIONS in doc.spans and not annotations.is_given(doc, OPINIONS):
            # The "pequeno" of "pequeno almoço" is no opinion.
            found = annotations.scored_spans(doc, OPINIONS)
            kept = [
                (s, p) for s, p in found if len(s) > 1 or _compound(s[0], known) == (s.start, s.end)
            ]
            _replace(doc, OPINIONS, found, kept)
        return doc


def _replace(doc: Doc, role: str, found: list, kept: list[tuple[Span, float]]) -> None:
    if kept != found:
        annotations.set_spans(doc, role, [span for span, _ in kept], [p for _, p in kept])


@Language.factory("asqp_chunk_filter", assigns=["doc.spans"], default_config={"strict": False})
def make_chunk_filter(nlp: Language, name: str, strict: bool) -> ChunkFilter:
    """strict: Also drop aspects that touch no noun chunk, which costs recall."""
    return ChunkFilter(strict)
