"""From published corpora to `.spacy` files, and from those to training batches."""

import hashlib
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example
from spacy.util import filter_spans, registry

from asqp import annotations
from asqp.corpora.published import read_json_corpus, unify_labels
from asqp.errors import InputError
from asqp.schema import ASPECTS, NO_CATEGORY, Review
from asqp.tokenizer import review_tokenizer
from asqp.training.clauses import mix_clauses

SPLITS = ("train", "dev", "test")


def bucket(key: str, buckets: int) -> int:
    return int(hashlib.sha256(key.encode()).hexdigest(), 16) % buckets


def split_of(key: str) -> str:
    """A fifth of the keys are test, a tenth dev, and the rest train."""
    return ("test", "test", "dev", *["train"] * 7)[bucket(key, 10)]


def blank(lang: str) -> Language:
    nlp = spacy.blank(lang)
    nlp.tokenizer = review_tokenizer(nlp)
    return nlp


def write_docs(docs: Iterable[Doc], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    DocBin(attrs=["ORTH", "ENT_IOB", "ENT_TYPE"], docs=docs).to_disk(path)


def read_docs(nlp: Language, paths: Iterable[Path | str]) -> Iterator[Doc]:
    return (doc for path in paths for doc in DocBin().from_disk(path).get_docs(nlp.vocab))


def _reference(nlp: Language, review: Review) -> Doc:
    """The aspects are entities too, so that spaCy's own `ner` can train on the file."""
    doc = annotations.annotate(nlp.make_doc(review.text), review)
    doc.set_ents([Span(doc, s.start, s.end, NO_CATEGORY) for s in filter_spans(doc.spans[ASPECTS])])
    return doc


def write_reviews(reviews: Iterable[Review], path: Path, lang: str) -> None:
    nlp = blank(lang)
    write_docs((_reference(nlp, review) for review in reviews), path)


def read_reviews(*paths: Path) -> list[Review]:
    return [annotations.to_review(doc) for doc in read_docs(spacy.blank("xx"), paths)]


def convert(source: Path, output: Path, lang: str = "pt") -> None:
    """Write train.spacy, dev.spacy and test.spacy into OUTPUT.

    SOURCE is one JSON file, which is split by review id, or a folder with train.json, dev.json
    and test.json.
    """
    if source.is_dir():
        splits = [read_json_corpus(source / f"{name}.json") for name in SPLITS]
    else:
        reviews = read_json_corpus(source)
        splits = [[r for r in reviews if split_of(r.id) == name] for name in SPLITS]
    for name, reviews in zip(SPLITS, unify_labels(*splits), strict=True):
        if not reviews:
            raise InputError(f"{source} has no reviews for the {name} split.")
        write_reviews(reviews, output / f"{name}.spacy", lang)
        quads = sum(len(review.quads) for review in reviews)
        lone = sum(len(r.opinions - {quad.opinion for quad in r.quads}) for r in reviews)
        print(f"{name}: {len(reviews)} reviews, {quads} quads, {lone} opinions with no aspect")


def to_example(reference: Doc) -> Example:
    words, spaces = [t.text for t in reference], [bool(t.whitespace_) for t in reference]
    return Example(Doc(reference.vocab, words=words, spaces=spaces), reference)


@registry.readers("asqp.Corpus.v1")
def make_corpus(
    paths: str | None,
    augmenter: Callable | None = None,
    mixed: float = 0.0,
    opposites: Sequence[str] = (),
) -> Callable[[Language], Iterator[Example]]:
    """Read `.spacy` files, given with commas between them. A file named twice counts twice.

    mixed: Texts of recombined clauses to add, as a share of the reviews.
    opposites: Two polarities that a negation turns into each other, in some of those clauses.
    """

    def read(nlp: Language) -> Iterator[Example]:
        if not paths:
            raise InputError("Name the corpus with --paths.train and --paths.dev.")
        docs = list(read_docs(nlp, paths.split(",")))
        if mixed:
            docs += list(mix_clauses(docs, int(mixed * len(docs)), opposites))
        for doc in docs:
            yield to_example(augmenter(doc) if augmenter else doc)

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
