"""The component that fits aspects to noun phrases, and drops those that cannot be one."""

from collections import defaultdict
from collections.abc import Iterable

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from asqp import annotations
from asqp.language import lexicon
from asqp.schema import ASPECTS, OPINIONS

_EDGE_POS = frozenset(["DET", "ADP", "CCONJ", "SCONJ", "PRON"])


class ChunkFilter:
    """Trim function words and punctuation from both ends of an aspect; drop it if none is left.

    Function words are closed classes, so for Portuguese a list finds them without a model. In a
    pipeline with a parser, a word's tag and its place in a noun chunk count too. An aspect that is
    part of a compound noun grows to all of it.
    """

    def __init__(
        self, function_words: Iterable[str], compounds: Iterable[str], strict: bool
    ) -> None:
        self.function_words, self.strict = frozenset(function_words), strict
        #: For each word, the compounds that have it, and where.
        self.compounds: dict[str, list[tuple[list[str], int]]] = defaultdict(list)
        for words in map(str.split, compounds):
            for place, word in enumerate(words):
                self.compounds[word].append((words, place))

    def _is_edge(self, token: Token, alone: bool) -> bool:
        if token.norm_ in self.function_words or token.is_punct or token.is_space:
            return True
        # A tagger's word alone drops no aspect but a pronoun: it errs on informal text.
        return token.pos_ == "PRON" if alone else token.pos_ in _EDGE_POS and token.is_stop

    def _compound(self, token: Token) -> tuple[int, int]:
        """The tokens of the compound that `token` is in, or its own."""
        for words, place in self.compounds.get(token.norm_, ()):
            # Any white space but one plain space is a token, which may lie between the words.
            near = token.doc[max(token.i - 2 * place, 0) : token.i + 2 * (len(words) - place)]
            read = [t for t in near if not t.is_space]
            read = read[max(read.index(token) - place, 0) :][: len(words)]
            if [t.norm_ for t in read] == words:
                return read[0].i, read[-1].i + 1
        return token.i, token.i + 1

    def _fit(self, span: Span) -> Span:
        doc, start, end = span.doc, span.start, span.end
        while start < end and self._is_edge(doc[start], end - start == 1):
            start += 1
        while start < end and self._is_edge(doc[end - 1], end - start == 1):
            end -= 1
        if start < end:
            start, end = self._compound(doc[start])[0], self._compound(doc[end - 1])[1]
        return Span(doc, start, end, span.label)

    def __call__(self, doc: Doc) -> Doc:
        if ASPECTS not in doc.spans or annotations.is_given(doc, ASPECTS):
            return doc
        kept: list[tuple[Span, float]] = []
        for found, score in annotations.scored_spans(doc, ASPECTS):
            span = self._fit(found)
            if kept and span.start < kept[-1][0].end:  # Two parts of one compound.
                before, other = kept.pop()
                span, score = Span(doc, before.start, span.end, span.label), max(score, other)
            if len(span):
                kept.append((span, score))
        if self.strict and kept:
            nominal = {token.i for chunk in doc.noun_chunks for token in chunk}
            kept = [(span, p) for span, p in kept if any(token.i in nominal for token in span)]
        annotations.set_spans(doc, ASPECTS, kept)
        if OPINIONS in doc.spans and not annotations.is_given(doc, OPINIONS):
            # The "pequeno" of "pequeno almoço" is no opinion.
            opinions = annotations.scored_spans(doc, OPINIONS)
            free = [
                (s, p)
                for s, p in opinions
                if len(s) > 1 or self._compound(s[0]) == (s.start, s.end)
            ]
            if len(free) < len(opinions):
                annotations.set_spans(doc, OPINIONS, free)
        return doc


@Language.factory("asqp_chunk_filter", assigns=["doc.spans"], default_config={"strict": False})
def make_chunk_filter(nlp: Language, name: str, strict: bool) -> ChunkFilter:
    """strict: Also drop aspects that touch no noun chunk. It needs a parser, and costs recall."""
    if nlp.lang != "pt":
        return ChunkFilter((), (), strict)
    rules = lexicon.rules()
    words = " ".join(rules[key] for key in ("determiners", "connectives", "pronouns")).split()
    return ChunkFilter(words, rules["compounds"], strict)
