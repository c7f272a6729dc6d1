"""What spaCy's own `transformer`, `ner` and `spancat` need to work among these components."""

from collections.abc import Callable, Iterable
from itertools import product

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import registry
from thinc.api import Ops, get_current_ops
from thinc.types import Ragged

from asqp import annotations
from asqp.language.phrases import phrases
from asqp.models.wordpieces import encoder_words
from asqp.pipeline.chunk_filter import is_edge
from asqp.schema import ASPECTS, NO_CATEGORY


@registry.misc("asqp.norm_spans.v1")
def make_norm_spans(windows: Callable) -> Callable:
    """A transformer's `get_spans`. It reads spans' text, so they are cut from a copy in norms."""

    def respell(doc: Doc) -> Doc:
        words = [word or " " for word in encoder_words(token.norm_ for token in doc)]
        return Doc(doc.vocab, words, [bool(token.whitespace_) for token in doc])

    return lambda docs: windows(list(map(respell, docs)))


@registry.misc("asqp.phrase_suggester.v1")
def make_phrase_suggester(longest: int) -> Callable:
    """For spancat, which pays for each candidate: the n-grams that the filter would not trim."""

    def candidates(doc: Doc) -> list[tuple[int, int]]:
        known = phrases(annotations.language_of(doc))
        ends = {token.i for token in doc if not is_edge(token, False, known)}
        return [(i, i + n + 1) for i, n in product(sorted(ends), range(longest)) if i + n in ends]

    def suggest(docs: Iterable[Doc], *, ops: Ops | None = None) -> Ragged:
        ops, found = ops or get_current_ops(), list(map(candidates, docs))
        ranges = ops.asarray1i([i for own in found for pair in own for i in pair])
        return Ragged(ranges.reshape((-1, 2)), ops.asarray1i(list(map(len, found))))

    return suggest


class Adopter:
    """Move another component's spans to `doc.spans["aspects"]`, unless the caller has set it."""

    def __init__(self, spans_key: str | None) -> None:
        self.spans_key = spans_key
        annotations.install_extensions()

    def _take(self, doc: Doc) -> list[tuple[Span, float]]:
        if self.spans_key:
            found = annotations.scored_spans(doc, self.spans_key)
            doc.spans.pop(self.spans_key, None)
            return found
        # On a second run, `ner` keeps the first one's aspects, which have categories by then.
        earlier = set(map(annotations.offsets, doc.spans.get(ASPECTS, ())))
        own = [x for x in doc.ents if x.label_ == NO_CATEGORY or annotations.offsets(x) in earlier]
        doc.set_ents([], outside=own, default="unmodified")
        return [(span, 1.0) for span in own]

    def __call__(self, doc: Doc) -> Doc:
        kept: dict[tuple[int, int], float] = {}
        taken: set[int] = set()
        for span, score in sorted(self._take(doc), key=lambda item: -item[1]):
            if taken.isdisjoint(tokens := range(span.start, span.end)):
                taken.update(tokens)
                kept[span.start, span.end] = round(float(score), 4)
        if not annotations.is_given(doc, ASPECTS):
            spans = [Span(doc, start, end, NO_CATEGORY) for start, end in sorted(kept)]
            annotations.set_spans(doc, ASPECTS, spans, [kept[x.start, x.end] for x in spans])
        return doc


@Language.factory("asqp_adopter", assigns=["doc.spans"], default_config={"spans_key": None})
def make_adopter(nlp: Language, name: str, spans_key: str | None) -> Adopter:
    """spans_key: A spancat's, whose likeliest spans win where they overlap. By default, the
    entities labelled "aspect" are taken, with a confidence of 1.
    """
    return Adopter(spans_key)
