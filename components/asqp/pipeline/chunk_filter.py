"""The component that drops or trims aspects which cannot be noun phrases."""

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from asqp import annotations, lexicon
from asqp.schema import ASPECTS

_EDGE_POS = frozenset(["DET", "ADP", "CCONJ", "SCONJ", "PRON"])


class ChunkFilter:
    """Trim function words and punctuation from both ends of an aspect; drop it if none is left.

    Function words are closed classes, so for Portuguese a list finds them without a model. In a
    pipeline with a parser, a word's tag and its place in a noun chunk count too.
    """

    def __init__(self, function_words: frozenset[str], strict: bool) -> None:
        self.function_words, self.strict = function_words, strict

    def _is_edge(self, token: Token, alone: bool) -> bool:
        if token.norm_ in self.function_words or token.is_punct or token.is_space:
            return True
        # A tagger's word alone drops no aspect but a pronoun: it errs on informal text.
        return token.pos_ == "PRON" if alone else token.pos_ in _EDGE_POS and token.is_stop

    def _trim(self, span: Span) -> Span:
        doc, start, end = span.doc, span.start, span.end
        while start < end and self._is_edge(doc[start], end - start == 1):
            start += 1
        while start < end and self._is_edge(doc[end - 1], end - start == 1):
            end -= 1
        return Span(doc, start, end, span.label)

    def __call__(self, doc: Doc) -> Doc:
        if ASPECTS not in doc.spans or annotations.is_given(doc, ASPECTS):
            return doc
        trimmed = [(self._trim(span), p) for span, p in annotations.scored_spans(doc, ASPECTS)]
        kept = [(span, score) for span, score in trimmed if len(span)]
        if self.strict and kept:
            nominal = {token.i for chunk in doc.noun_chunks for token in chunk}
            kept = [(span, p) for span, p in kept if any(token.i in nominal for token in span)]
        annotations.set_spans(doc, ASPECTS, [span for span, _ in kept], [p for _, p in kept])
        return doc


@Language.factory("asqp_chunk_filter", assigns=["doc.spans"], default_config={"strict": False})
def make_chunk_filter(nlp: Language, name: str, strict: bool) -> ChunkFilter:
    """strict: Also drop aspects that touch no noun chunk. It needs a parser, and costs recall."""
    classes = ("determiners", "connectives", "pronouns") if nlp.lang == "pt" else ()
    words = frozenset(word for key in classes for word in lexicon.rules()[key].split())
    return ChunkFilter(words, strict)
