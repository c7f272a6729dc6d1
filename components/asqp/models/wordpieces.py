"""From a Doc to windows of wordpieces and back to one vector a token, for both back ends."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, chain
from typing import Any

import numpy as np
from spacy.attrs import NORM
from spacy.tokens import Doc
from tokenizers import Tokenizer

from asqp import annotations
from asqp.schema import BOXES, MAX_WORD

_CLOSING = frozenset([".", ",", "!", "?", ";", ":", ")", "...", "%"])


@dataclass
class Windows:
    """The encoder's inputs for one Doc: at least one window, and all of one length."""

    ids: list[np.ndarray]
    #: For each token, the position of its first wordpiece in the windows laid end to end.
    #: These never decrease.
    rows: np.ndarray


def encoder_words(norms: Iterable[str]) -> list[str]:
    """What the encoder reads for each norm. It is empty for white space."""
    words = [norm[:MAX_WORD] for norm in norms]
    last = ""
    for i, word in enumerate(words) if any(map(str.isspace, words)) else ():
        if word.isspace():  # A line break ends an item of a list, as a full stop would.
            word = words[i] = "." if "\n" in word and last[-1:].isalnum() else ""
        last = word or last
    return words


class Splitter:
    """Cut Docs into overlapping windows of at most `window` wordpieces, markers included.

    With `boxes`, each window of a text from a form's box opens with a sign and a separator.
    """

    def __init__(self, tokenizer_json: str, window: int, boxes: bool = False) -> None:
        self.tokenizer = Tokenizer.from_str(tokenizer_json)
        self.tokenizer.no_truncation()
        self.tokenizer.no_padding()
        self.tokenizer.encode_special_tokens = True  # "<s>" in a review is just text.
        self.window, self.boxes = window, boxes
        self.pieces = lru_cache(2**16)(self._pieces)
        probe = self.tokenizer.encode("a")
        inner = [i for i, sequence in enumerate(probe.sequence_ids) if sequence is not None]
        self.before, self.after = probe.ids[: inner[0]], probe.ids[inner[-1] + 1 :]

    def __reduce__(self) -> tuple[Any, ...]:
        """Worker processes that are spawned get their own, with the same settings."""
        return Splitter, (self.tokenizer.to_str(), self.window, self.boxes)

    def _pieces(self, word: str) -> list[int]:
        """Those of a word in running text: after a space, unless it is closing punctuation."""
        text = "a" + " " * (word not in _CLOSING) + word if word else ""
        encoding = self.tokenizer.encode(text, add_special_tokens=False)
        return [i for i, (_, end) in zip(encoding.ids, encoding.offsets, strict=True) if end > 1]

    def __call__(self, doc: Doc) -> Windows:
        norms = annotations.token_strings(doc, NORM)
        return self.split(encoder_words(norms), annotations.get_box(doc))

    def split(self, words: list[str], box: str | None) -> Windows:
        pieces = list(map(self.pieces, words))
        ids = list(chain.from_iterable(pieces))
        # A token with no wordpiece of its own takes the next one.
        starts = np.fromiter(accumulate(map(len, pieces), initial=0), int, len(pieces))
        places = np.minimum(starts, max(len(ids) - 1, 0))
        before = self.before
        if box and self.boxes:
            before = before + self.pieces("+-"[BOXES.index(box)]) + self.after

        longest = self.window - len(before) - len(self.after)
        if len(ids) <= longest:
            return Windows([np.array(before + ids + self.after, np.int64)], places + len(before))
        # The fewest and shortest windows that overlap by a quarter of the longest allowed.
        overlap = longest // 4
        count = math.ceil((len(ids) - overlap) / (longest - overlap))
        size = math.ceil((len(ids) + (count - 1) * overlap) / count)
        firsts = np.arange(count) * (len(ids) - size) // (count - 1)
        # Each wordpiece is read in the window where it is nearest the middle.
        chosen = np.searchsorted((firsts[1:] + firsts[:-1] + size) // 2, places, side="right")
        width = size + len(before) + len(self.after)
        return Windows(
            [np.array(before + ids[i : i + size] + self.after, np.int64) for i in firsts],
            chosen * width + len(before) + places - firsts[chosen],
        )
