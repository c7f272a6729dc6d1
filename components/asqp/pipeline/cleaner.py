"""The VerbaNexAI paper's cleaning, as a component that changes no text and no offset."""

from collections.abc import Iterable, Iterator

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from asqp.schema import HIDDEN


def parse_chunks(parser: Language, docs: Iterable[Doc]) -> Iterator[list[tuple[int, int]]]:
    """The token ranges of each Doc's noun chunks, by a pipeline with a parser."""
    copies = (
        Doc(parser.vocab, [t.text for t in d], [bool(t.whitespace_) for t in d]) for d in docs
    )
    return ([(chunk.start, chunk.end) for chunk in doc.noun_chunks] for doc in parser.pipe(copies))


class Cleaner:
    """Lower-case the norms, and hide tokens from the encoder and the extractor."""

    def __init__(self, letters_only: bool, parser: Language | None) -> None:
        self.letters_only, self.parser = letters_only, parser

    def __call__(self, doc: Doc) -> Doc:
        shown = set(range(len(doc)))
        if self.parser:
            (chunks,) = parse_chunks(self.parser, [doc])
            shown = {i for start, end in chunks for i in range(start, end)}
        for token in doc:
            word = "".join(filter(str.isalpha, token.lower_)) if self.letters_only else token.lower_
            token.norm_ = word if word and token.i in shown else HIDDEN
        return doc


@Language.factory(
    "asqp_cleaner", assigns=["token.norm"], default_config={"letters_only": True, "chunks_from": ""}
)
def make_cleaner(nlp: Language, name: str, letters_only: bool, chunks_from: str) -> Cleaner:
    """letters_only: Hide punctuation and digits.
    chunks_from: A pipeline with a parser. If given, only its noun chunks are read.
    """
    return Cleaner(letters_only, spacy.load(chunks_from, exclude=["ner"]) if chunks_from else None)
