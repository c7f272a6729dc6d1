"""From annotated JSON to `.spacy` files, and from those to training batches."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, islice
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example
from spacy.util import filter_spans, registry

from asqp import annotations
from asqp.corpora.published import read_json_corpus, unify_labels
from asqp.corpora.splits import SPLITS, split_of
from asqp.errors import InputError
from asqp.pipeline.cleaner import parse_chunks
from asqp.schema import (
    ASPECTS,
    CHUNKS,
    COMPLETE,
    NO_CATEGORY,
    Offsets,
    Review,
    is_present,
    pair_offsets,
)
from asqp.tokenizer import review_tokenizer


def blank(lang: str) -> Language:
    nlp = spacy.blank(lang)
    nlp.tokenizer = review_tokenizer(nlp)
    return nlp


def read_docs(nlp: Language, paths: Iterable[Path | str]) -> Iterator[Doc]:
    return (doc for path in paths for doc in DocBin().from_disk(path).get_docs(nlp.vocab))


def _reference(nlp: Language, review: Review) -> Doc:
    """The aspects are also where spaCy's own `ner` and `spancat` look for them."""
    doc = annotations.annotate(nlp.make_doc(review.text), review)
    doc.set_ents([Span(doc, s.start, s.end, NO_CATEGORY) for s in filter_spans(doc.spans[ASPECTS])])
    doc.spans["sc"] = doc.ents
    return doc


def write_reviews(
    reviews: Sequence[Review], path: Path, lang: str, parser: Language | None = None
) -> None:
    """A `parser` gives noun chunks to the reviews that are in its language, by their groups."""
    nlp = blank(lang)
    docs = [_reference(nlp, review) for review in reviews]
    if parser:
        own = [d for d, r in zip(docs, reviews, strict=True) if parser.lang in (r.groups or [lang])]
        for doc, chunks in zip(own, parse_chunks(parser, own), strict=True):
            doc.spans[CHUNKS] = [doc[start:end] for start, end in chunks]
    path.parent.mkdir(parents=True, exist_ok=True)
    DocBin(attrs=["ORTH", "ENT_IOB", "ENT_TYPE"], docs=docs).to_disk(path)


def read_reviews(*paths: Path | str) -> list[Review]:
    return [annotations.to_review(doc) for doc in read_docs(spacy.blank("xx"), paths)]


def convert(
    source: Path, output: Path, lang: str = "pt", chunks_from: str = "", split: bool = True
) -> None:
    """Write train.spacy, dev.spacy and test.spacy into OUTPUT.

    SOURCE is one JSON file, which is split by review id, or a folder with train.json, dev.json
    and test.json. With --no-split, all of the file is train.spacy. --chunks-from names a pipeline
    with a parser, whose noun chunks the extractor is to learn.
    """
    if source.is_dir():
        splits = [read_json_corpus(source / f"{name}.json") for name in SPLITS]
    else:
        reviews = read_json_corpus(source)
        splits = (
            [[r for r in reviews if split_of(r.id) == x] for x in SPLITS] if split else [reviews]
        )
    if any(review.scheme == COMPLETE for reviews in splits for review in reviews):
        splits = [[replace(review, scheme=COMPLETE) for review in reviews] for reviews in splits]
    parser = spacy.load(chunks_from, exclude=["ner", "lemmatizer"]) if chunks_from else None
    for name, reviews in zip(SPLITS, unify_labels(*splits), strict=False):
        if not reviews:
            raise InputError(f"{source} has no reviews for the {name} split.")
        write_reviews(reviews, output / f"{name}.spacy", lang, parser)
        quads = sum(len(review.quads) for review in reviews)
        print(f"{name}: {len(reviews)} reviews, {quads} quads, in the {reviews[0].scheme} scheme")


def to_example(reference: Doc) -> Example:
    words, spaces = [t.text for t in reference], [bool(t.whitespace_) for t in reference]
    doc = Doc(reference.vocab, words=words, spaces=spaces)
    annotations.prepare(doc, annotations.get_box(reference), annotations.get_scheme(reference))
    return Example(doc, reference)


def rewrite(doc: Doc, words: list[str]) -> Doc:
    """`doc` with each token respelt, or dropped where its word is empty. Its quads follow."""
    kept = [i for i, word in enumerate(words) if word]
    spaces = [bool(doc[i].whitespace_) or words[i + 1 : i + 2] == [""] for i in kept]
    copy = Doc(doc.vocab, words=[words[i] for i in kept], spaces=spaces)
    before = [0, *accumulate(map(bool, words))]

    def move(where: Offsets) -> Offsets:
        span = annotations.covering_span(doc, where)
        return annotations.offsets(copy[before[span.start] : before[span.end]])

    review, quads = annotations.to_review(doc), []
    for quad in review.quads:
        spans = (move(x) if is_present(x) else None for x in (quad.aspect, quad.opinion))
        aspect, opinion = pair_offsets(*spans)
        quads.append(quad._replace(aspect=aspect, opinion=opinion))
    aspects = {move(where): category for where, category in review.aspects.items()}
    opinions = set(map(move, review.opinions))
    moved = replace(review, text=copy.text, quads=quads, aspects=aspects, opinions=opinions)
    return annotations.annotate(copy, moved)


def _augmented(augmenter: Callable, nlp: Language, example: Example) -> Iterator[Example]:
    """spaCy's own augmenters make a new reference, which has lost the quads."""
    for new in augmenter(nlp, example):
        if annotations.has_quads(new.reference):
            yield new
        elif len(new.reference) == len(example.reference):
            yield to_example(rewrite(example.reference, [token.text for token in new.reference]))
        else:
            raise InputError("The augmenter adds or drops tokens, and does not carry the quads.")


@registry.readers("asqp.Corpus.v1")
def make_corpus(
    paths: str | None, augmenter: Callable | None = None
) -> Callable[[Language], Iterator[Example]]:
    """Read `.spacy` files, given with commas between them. A file named twice counts twice."""
    examples: list[Example] = []  # Each component reads them all several times as it starts.

    def read(nlp: Language) -> Iterator[Example]:
        if not paths:
            raise InputError("Name the corpus with --paths.train and --paths.dev.")
        if not examples or examples[0].reference.vocab is not nlp.vocab:
            examples[:] = map(to_example, read_docs(nlp, filter(None, paths.split(","))))
            if augmenter:
                examples[:] = [new for old in examples for new in _augmented(augmenter, nlp, old)]
        return iter(examples)

    return read


@registry.batchers("asqp.batch_by_length.v1")
def make_batcher(size: int, buffer: int = 32) -> Callable:
    """Batches of `size` reviews of like length, drawn from `buffer` batches' worth, shuffled."""

    def batch(examples: Iterable[Example]) -> Iterator[Sequence[Example]]:
        stream = iter(examples)
        while pool := list(islice(stream, size * buffer)):
            pool.sort(key=lambda example: len(example) * random.uniform(0.9, 1.1))
            batches = [pool[i : i + size] for i in range(0, len(pool), size)]
            yield from random.sample(batches, len(batches))

    return batch
