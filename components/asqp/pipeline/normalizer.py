"""The component that sets `token.norm_`."""

from spacy.language import Language
from spacy.tokens import Doc

from asqp import spelling


class Normalizer:
    """Set each token's norm to its standard spelling in lower case. The text never changes."""

    def __init__(self, entries: dict[str, str], portuguese: bool) -> None:
        self.entries = {spelling.fold(text): norm for text, norm in entries.items()}
        self.portuguese = portuguese

    def __call__(self, doc: Doc) -> Doc:
        tokens = [token for token in doc if not token.is_space]
        words = [token.text for token in tokens]
        if self.portuguese:
            norms = spelling.in_context([spelling.normalize(word) for word in words])
        else:
            norms = [spelling.fold(word) for word in words]
        if self.entries:
            pairs = zip(words, norms, strict=True)
            norms = [self.entries.get(spelling.fold(word), norm) for word, norm in pairs]
        for token, norm in zip(tokens, norms, strict=True):
            token.norm_ = norm
        return doc


@Language.factory("asqp_normalizer", assigns=["token.norm"], default_config={"entries": {}})
def make_normalizer(nlp: Language, name: str, entries: dict[str, str]) -> Normalizer:
    """`entries` maps a word as typed to its norm, and wins over the built-in rules."""
    return Normalizer(entries, portuguese=nlp.lang == "pt")
