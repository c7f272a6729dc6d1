"""The only code that writes or reads the analysis on a Doc.

Quads and labels are plain records in the attributes of an empty span group. Unlike
`doc.user_data`, span groups are kept by a `DocBin` with its default settings.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup

from asqp.errors import InputError
from asqp.schema import ASPECTS, OPINIONS, Label, Offsets, Quad, QuadRecord, Review
from asqp.terms import term

STORE = "asqp"
FORMAT = 1


def _read(doc: Doc, key: str, default: Any) -> Any:
    if STORE not in doc.spans:
        return default
    attrs = doc.spans[STORE].attrs
    if attrs["format"] > FORMAT:
        raise InputError("This Doc was stored by a newer pt_asqp_ate: upgrade the package.")
    return attrs.get(key, default)


def _write(doc: Doc, key: str, value: Any) -> None:
    if STORE not in doc.spans:
        doc.spans[STORE] = SpanGroup(doc, name=STORE, attrs={"format": FORMAT})
    doc.spans[STORE].attrs[key] = value


def offsets(span: Span) -> Offsets:
    return span.start_char, span.end_char


def covering_span(doc: Doc, where: Offsets, label: str = "") -> Span:
    """The shortest run of tokens that holds the characters at `where`."""
    span = doc.char_span(*where, label=label, alignment_mode="expand")
    if not span:
        raise InputError(f"No token lies at offsets {where[0]}-{where[1]}.")
    return span


def token_range(doc: Doc, where: Offsets) -> tuple[int, int]:
    span = covering_span(doc, where)
    return span.start, span.end


def token_ranges(doc: Doc, annotated: Doc, role: str) -> list[tuple[int, int]]:
    """Where in `doc` the spans of `annotated` lie. It has the same text, but maybe other tokens."""
    return [token_range(doc, offsets(span)) for span in annotated.spans.get(role, ())]


def set_spans(doc: Doc, role: str, scored: Sequence[tuple[Span, float]]) -> None:
    """Store predicted spans, with their confidences in `attrs["scores"]` as spancat does."""
    spans, scores = [span for span, _ in scored], [score for _, score in scored]
    doc.spans[role] = SpanGroup(doc, name=role, spans=spans, attrs={"scores": scores})


def is_given(doc: Doc, role: str) -> bool:
    """Whether the caller set these spans, rather than a component."""
    return role in doc.spans and "scores" not in doc.spans[role].attrs


def scored_spans(doc: Doc, role: str) -> list[tuple[Span, float]]:
    """The spans of one role with their confidences, which are 1 for the caller's own."""
    if role not in doc.spans:
        return []
    group = doc.spans[role]
    scores = group.attrs.get("scores", ())
    # A caller's `append` leaves the group longer than its scores.
    return [(span, scores[i] if i < len(scores) else 1.0) for i, span in enumerate(group)]


def set_quads(doc: Doc, quads: Iterable[QuadRecord]) -> None:
    _write(doc, "quads", [[*q.aspect, *q.opinion, q.category, q.polarity, q.score] for q in quads])


def quad_records(doc: Doc) -> list[QuadRecord]:
    return [QuadRecord((a, b), (c, d), *rest) for a, b, c, d, *rest in _read(doc, "quads", ())]


def get_quads(doc: Doc) -> list[Quad]:
    return [
        Quad(
            covering_span(doc, quad.aspect, quad.category),
            covering_span(doc, quad.opinion, quad.polarity),
            quad.category,
            quad.polarity,
            quad.score,
        )
        for quad in quad_records(doc)
    ]


def get_labels(doc: Doc) -> dict[str, Label]:
    return dict(_read(doc, "labels", {}))


def set_labels(doc: Doc, labels: dict[str, Label]) -> None:
    _write(doc, "labels", dict(labels))


def get_soft_tags(doc: Doc) -> Any:
    """A teacher's tag probabilities, (tokens, roles, 3), or None on a gold Doc."""
    return _read(doc, "tags", None)


def set_soft_tags(doc: Doc, probabilities: Any) -> None:
    _write(doc, "tags", probabilities)


def annotate(doc: Doc, review: Review) -> Doc:
    """Make `doc` a reference: spans on whole tokens to train on, exact offsets to score by."""
    aspects = sorted(review.aspects.items())
    doc.spans[ASPECTS] = [covering_span(doc, where, category) for where, category in aspects]
    doc.spans[OPINIONS] = [covering_span(doc, where) for where in sorted(review.opinions)]
    set_quads(doc, review.quads)
    _write(doc, "id", review.id)
    _write(doc, ASPECTS, [[*where, category] for where, category in aspects])
    return doc


def to_review(doc: Doc) -> Review:
    """The annotations of a reference or of a predicted Doc, as a plain record.

    The entities of a pipeline that sets no aspects, such as spaCy's `ner`, stand for them.
    """
    aspects = _read(doc, ASPECTS, None)
    if aspects is None:
        aspects = [(*offsets(span), span.label_) for span in doc.spans.get(ASPECTS, doc.ents)]
    return Review(
        _read(doc, "id", ""),
        doc.text,
        quad_records(doc),
        {(start, end): category for start, end, category in aspects},
        {offsets(span) for span in doc.spans.get(OPINIONS, ())},
    )


def get_term(span: Span) -> str:
    return term(" ".join(token.norm_ for token in span), span.doc.lang_)


def install_extensions() -> None:
    """Register `doc._.quads`, `doc._.labels` and `span._.term`. Components call this."""
    Doc.set_extension("quads", getter=get_quads, force=True)
    Doc.set_extension("labels", getter=get_labels, setter=set_labels, force=True)
    Span.set_extension("term", getter=get_term, force=True)
