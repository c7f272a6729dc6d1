"""The only code that writes or reads the analysis on a Doc.

Quads and labels are plain records in the attributes of a span group. Unlike `doc.user_data`, span
groups are kept by a `DocBin` with its default settings.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup

from asqp.errors import InputError
from asqp.language.terms import term
from asqp.schema import (
    ASPECTS,
    BOXES,
    CHUNKS,
    OPINIONS,
    SHARED_TASK,
    Label,
    Offsets,
    Quad,
    QuadRecord,
    Review,
    is_present,
)

STORE = "asqp"
#: Format 1 has no topics, absent spans, language, box or scheme, and is read as it is.
FORMAT = 2
_RESULTS = ("quads", "labels")


def _read(doc: Doc, key: str, default: Any = None) -> Any:
    store = doc.spans.data.get(STORE)
    if store is None:
        return default
    if "format" not in store.attrs and key in _RESULTS:
        raise InputError(
            "spaCy's `Doc.from_docs` and `Doc.to_json` do not carry quads and labels: run the "
            "pipeline on this Doc again, or store Docs in a DocBin."
        )
    if store.attrs.get("format", FORMAT) > FORMAT:
        raise InputError("This Doc was stored by a newer pt_asqp_ate: upgrade the package.")
    return store.attrs.get(key, default)


def _write(doc: Doc, key: str, value: Any) -> None:
    store = doc.spans.data.get(STORE)
    if store is None or "format" not in store.attrs:
        if store is not None:
            _forget_predictions(doc)
        store = doc.spans[STORE] = SpanGroup(doc, name=STORE)
    store.attrs.update({"format": FORMAT, key: value})


def mark_predictions(doc: Doc, spans: list[Span]) -> None:
    """Copy predicted spans into the store, whose spans outlive the loss of all `attrs`."""
    doc.spans[STORE] = SpanGroup(doc, name=STORE, attrs=doc.spans[STORE].attrs, spans=spans)


def _forget_predictions(doc: Doc) -> None:
    """Without their scores, earlier predictions would count as the caller's own spans."""
    predicted = set(map(offsets, doc.spans[STORE]))
    for role in (ASPECTS, OPINIONS):
        if role in doc.spans and predicted.issuperset(map(offsets, doc.spans[role])):
            del doc.spans[role]


def token_strings(doc: Doc, attribute: int) -> list[str]:
    """Each token's `ORTH` or `NORM`, several times as fast as by way of Tokens."""
    strings: Any = doc.vocab.strings
    return list(map(strings.__getitem__, doc.to_array(attribute).tolist()))


def offsets(span: Span) -> Offsets:
    return span.start_char, span.end_char if len(span) else span.start_char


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


def set_spans(doc: Doc, role: str, spans: Sequence[Span], scores: list[float]) -> None:
    """Store predicted spans, with their confidences in `attrs["scores"]` as spancat does."""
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


def get_chunks(doc: Doc) -> list[list[int]] | None:
    """The token ranges of the noun chunks that the extractor found, if it has learnt them."""
    return _read(doc, CHUNKS)


def set_chunks(doc: Doc, ranges: list[list[int]]) -> None:
    _write(doc, CHUNKS, ranges)


def set_quads(doc: Doc, quads: Iterable[QuadRecord]) -> None:
    _write(doc, "quads", [[*quad.aspect, *quad.opinion, *quad[2:]] for quad in quads])


def has_quads(doc: Doc) -> bool:
    """Whether they were looked for, found or not."""
    return STORE in doc.spans and "quads" in doc.spans[STORE].attrs


def quad_records(doc: Doc) -> list[QuadRecord]:
    return [QuadRecord((a, b), (c, d), *rest) for a, b, c, d, *rest in _read(doc, "quads", ())]


def _quad_span(doc: Doc, where: Offsets, label: str) -> Span:
    if is_present(where):
        return covering_span(doc, where, label)
    start = covering_span(doc, (where[0], where[0] + 1)).start
    span = Span(doc, start, start, label)
    span.end_char = span.start_char  # spaCy would end it where the token before it ends.
    return span


def get_quads(doc: Doc) -> list[Quad]:
    quads = []
    for aspect, opinion, category, polarity, score, topic in quad_records(doc):
        spans = _quad_span(doc, aspect, category), _quad_span(doc, opinion, polarity)
        quads.append(Quad(*spans, category, polarity, score))
        quads[-1].topic = topic
    return quads


def get_labels(doc: Doc) -> dict[str, Label | None]:
    return dict(_read(doc, "labels", {}))


def set_labels(doc: Doc, labels: dict[str, Label | None]) -> None:
    _write(doc, "labels", dict(labels))


def update_labels(doc: Doc, labels: dict[str, Label | None]) -> None:
    earlier = doc.spans[STORE].attrs.get("labels", {}) if STORE in doc.spans else {}
    set_labels(doc, earlier | labels)


def get_language(doc: Doc) -> str | None:
    return _read(doc, "language")


def set_language(doc: Doc, language: str | None) -> None:
    """A code such as "pt". "PT" and "pt-BR" are the same."""
    _write(doc, "language", language and language.replace("_", "-").split("-")[0].lower())


def language_of(doc: Doc) -> str:
    """The Doc's own language or, if it has none, its pipeline's."""
    return get_language(doc) or doc.lang_


def get_box(doc: Doc) -> str | None:
    return _read(doc, "box")


def set_box(doc: Doc, box: str | None) -> None:
    if box and box not in BOXES:
        raise InputError(f"A box is 'liked' or 'disliked', not {box!r}.")
    _write(doc, "box", box or None)


def get_scheme(doc: Doc) -> str | None:
    """The scheme that the Doc is labelled in, or is to be. None leaves it to each component."""
    return _read(doc, "fixed_scheme") or _read(doc, "scheme")


def set_scheme(doc: Doc, scheme: str | None, fixed: bool = False) -> None:
    """A `fixed` scheme, which is that of a training example, wins over a pipeline's setting."""
    _write(doc, "fixed_scheme" if fixed else "scheme", scheme)


def prepare(doc: Doc, box: str | None, scheme: str | None) -> Doc:
    """Give `doc` what a pipeline is told of a gold review beside its text."""
    set_box(doc, box)
    set_scheme(doc, scheme, fixed=True)
    return doc


def annotate(doc: Doc, review: Review) -> Doc:
    """Make `doc` a reference: spans on whole tokens to train on, exact offsets to score by."""
    aspects = sorted(review.aspects.items())
    doc.spans[ASPECTS] = [covering_span(doc, where, category) for where, category in aspects]
    doc.spans[OPINIONS] = [covering_span(doc, where) for where in sorted(review.opinions)]
    set_quads(doc, review.quads)
    _write(doc, "id", review.id)
    _write(doc, "groups", list(review.groups))
    _write(doc, ASPECTS, [[*where, category] for where, category in aspects])
    return prepare(doc, review.box, review.scheme)


def to_review(doc: Doc) -> Review:
    """The annotations of a reference or of a predicted Doc, as a plain record.

    The entities of a pipeline that sets no aspects, such as spaCy's `ner`, stand for them.
    """
    aspects = _read(doc, ASPECTS)
    if aspects is None:
        aspects = [(*offsets(span), span.label_) for span in doc.spans.get(ASPECTS, doc.ents)]
    return Review(
        _read(doc, "id", ""),
        doc.text,
        quad_records(doc),
        {(start, end): category for start, end, category in aspects},
        {offsets(span) for span in doc.spans.get(OPINIONS, ())},
        get_scheme(doc) or SHARED_TASK,
        get_box(doc),
        tuple(_read(doc, "groups", ())),
    )


def get_term(span: Span) -> str:
    return term(" ".join(token.norm_ for token in span), language_of(span.doc))


def install_extensions() -> None:
    """Register `quads`, `labels`, `language` and `box` on Docs, and `term` on Spans."""
    Doc.set_extension("quads", getter=get_quads, force=True)
    Doc.set_extension("labels", getter=get_labels, setter=set_labels, force=True)
    Doc.set_extension("language", getter=get_language, setter=set_language, force=True)
    Doc.set_extension("box", getter=get_box, setter=set_box, force=True)
    Span.set_extension("term", getter=get_term, force=True)
