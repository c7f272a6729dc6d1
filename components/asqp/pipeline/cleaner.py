"""The VerbaNexAI paper's cleaning, as a component that changes no text and no offset."""

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from asqp.schema import HIDDEN


class Cleaner:
    """Lower-case the norms, and hide tokens from the encoder and the extractor."""

    def __init__(self, letters_only: bool, parser: Language | None) -> None:
        self.letters_only, self.parser = letters_only, parser

    def __call__(self, doc: Doc) -> Doc:
        shown = set(range(len(doc)))
        if self.parser:
            words = [token.text for token in doc]
            copy = Doc(self.parser.vocab, words, [bool(token.whitespace_) for token in doc])
            shown = {token.i for chunk in self.parser(copy).noun_chunks for token in chunk}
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
