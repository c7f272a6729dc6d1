"""From a Doc to windows of wordpieces and back to one vector a token, for both back ends."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.tokens import Doc
from tokenizers import Tokenizer

from asqp.schema import MAX_WORD

_CLOSING = frozenset([".", ",", "!", "?", ";", ":", ")", "...", "%"])


@dataclass
class Windows:
    """The encoder's inputs for one Doc: at least one window, and all of one length."""

    ids: list[np.ndarray]
    #: For each token, the position of its first wordpiece in the windows laid end to end.
    #: These never decrease.
    rows: np.ndarray


def encoder_text(doc: Doc) -> tuple[str, list[int]]:
    """The norms with regular spacing, and where each token starts in that text."""
    parts: list[str] = []
    starts = []
    length = 0
    for token in doc:
        word = token.norm_[:MAX_WORD]
        if word.isspace():  # A line break ends an item of a list, as a full stop would.
            word = "." if "\n" in word and parts and parts[-1][-1].isalnum() else ""
        space = " " if word and parts and word not in _CLOSING else ""
        starts.append(length + len(space))
        if word:
            parts.append(space + word)
            length += len(parts[-1])
    return "".join(parts), starts


class Splitter:
    """Cut Docs into overlapping windows of at most `window` wordpieces, markers included."""

    def __init__(self, tokenizer_json: str, window: int) -> None:
        self.tokenizer = Tokenizer.from_str(tokenizer_json)
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.tokenizer.encode_special_tokens = True  # "<s>" in a review is just text.
        self.window = window
        probe = self.tokenizer.encode("a")
        inner = [i for i, sequence in enumerate(probe.sequence_ids) if sequence is not None]
        self.before, self.after = probe.ids[: inner[0]], probe.ids[inner[-1] + 1 :]

    def __reduce__(self) -> tuple[Any, ...]:
        """Worker processes that are spawned get their own, with the same settings."""
        return Splitter, (self.tokenizer.to_str(), self.window)

    def __call__(self, doc: Doc) -> Windows:
        text, starts = encoder_text(doc)
        encoding = self.tokenizer.encode(text, add_special_tokens=False)
        ids = encoding.ids
        # A token with no wordpiece of its own (white space) takes the next one.
        pieces = np.searchsorted([end for _, end in encoding.offsets], starts, side="right")
        pieces = np.minimum(pieces, max(len(ids) - 1, 0))

        # The fewest and shortest windows that overlap by a quarter of the longest allowed.
        longest = self.window - len(self.before) - len(self.after)
        overlap = longest // 4
        count = max(math.ceil((len(ids) - overlap) / (longest - overlap)), 1)
        size = math.ceil((len(ids) + (count - 1) * overlap) / count)
        firsts = np.arange(count) * (len(ids) - size) // max(count - 1, 1)
        # Each wordpiece is read in the window where it is nearest the middle.
        chosen = np.searchsorted((firsts[1:] + firsts[:-1] + size) // 2, pieces, side="right")
        width = size + len(self.before) + len(self.after)
        return Windows(
            [np.array(self.before + ids[i : i + size] + self.after, np.int64) for i in firsts],
            chosen * width + len(self.before) + pieces - firsts[chosen],
        )
