"""Spans as B, I and O tags, and the spans that tag probabilities stand for."""

from collections.abc import Iterable

import numpy as np

TAGS = ("O", "B", "I")
OUTSIDE, BEGIN, INSIDE = range(3)

#: Token ranges, (spans, 2), in text order, and the confidence of each.
Found = tuple[np.ndarray, np.ndarray]


def encode_tags(length: int, spans: Iterable[tuple[int, int]]) -> np.ndarray:
    """BIO tags for token ranges. Of two that overlap, the shorter one is tagged."""
    tags = np.full(length, OUTSIDE)
    for start, end in sorted(spans, key=lambda span: span[1] - span[0]):
        if not tags[start:end].any():
            tags[start:end] = INSIDE
            tags[start] = BEGIN
    return tags


def _exact_spans(probs: np.ndarray, threshold: float) -> Found:
    """A span's confidence is that of B on its first token, I on the others and no I after it."""
    inside = [*probs[:, INSIDE].tolist(), 0.0]
    opens = probs[:, BEGIN].copy()
    opens[1:] += probs[1:, INSIDE] * probs[:-1, OUTSIDE]  # An I after an O begins a span too.
    candidates = []
    for start in np.flatnonzero(opens >= threshold).tolist():
        reach = float(opens[start])
        for end in range(start + 1, len(inside)):
            if (score := reach * (1 - inside[end])) >= threshold:
                candidates.append((-score, start, end))
            if (reach := reach * inside[end]) < threshold:
                break
    taken = bytearray(len(inside))
    spans = []
    for negated, start, end in sorted(candidates):
        if not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            spans.append((start, end, min(-negated, 1.0)))
    table = np.array(sorted(spans)).reshape(-1, 3)
    return table[:, :2].astype(int), table[:, 2]


def _loose_spans(probs: np.ndarray, threshold: float) -> Found:
    """A span is a run of likely tokens, less its weak ends. Its confidence is its best token's.

    A long complaint can be certain though no one choice of its ends is likely.
    """
    within = 1 - probs[:, OUTSIDE]
    tokens = np.flatnonzero(within >= threshold)
    if not len(tokens):
        return np.zeros((0, 2), int), np.zeros(0)
    within = within[tokens]
    begins = probs[tokens, BEGIN] > probs[tokens, INSIDE]
    begins[1:] |= tokens[1:] > tokens[:-1] + 1
    begins[0] = True
    firsts = np.flatnonzero(begins)
    peaks = np.maximum.reduceat(within, firsts)
    strong = within >= peaks[np.cumsum(begins) - 1] / 2
    starts = np.minimum.reduceat(np.where(strong, tokens, len(probs)), firsts)
    ends = np.maximum.reduceat(tokens * strong, firsts) + 1
    return np.stack([starts, ends], axis=1), peaks.astype(float)


def find_spans(
    probs: np.ndarray, read: np.ndarray, bounds: np.ndarray, threshold: float, exact: bool
) -> Found:
    """The spans in the (tokens, 3) `probs` of texts laid end to end, which start at `bounds`.

    Only the tokens at `read` count. No span overlaps another, or crosses into the next text.
    """
    probs = probs[read]
    firsts = np.unique(read.searchsorted(bounds))
    firsts = firsts[firsts < len(read)]
    probs[firsts, BEGIN] += probs[firsts, INSIDE]
    probs[firsts, INSIDE] = 0
    ranges, scores = (_exact_spans if exact else _loose_spans)(probs, threshold)
    return read[ranges - [0, 1]] + [0, 1], scores
