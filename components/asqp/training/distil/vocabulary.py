"""Fit a multilingual encoder's vocabulary to the pool."""

import json
import unicodedata
from collections import Counter
from pathlib import Path

import srsly
import torch
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer, PreTrainedTokenizerFast

from asqp.errors import InputError

_WHOLE = -11.0  # A whole word's log-probability: above that of nearly any two pieces.


def _is_basic(piece: str) -> bool:
    """One Latin letter, digit, punctuation mark, symbol or emoji, with which any word is spelt."""
    letter = piece.removeprefix("▁") or piece
    return len(letter) == 1 and (ord(letter) < 0x250 or unicodedata.category(letter)[0] in "PS")


@torch.no_grad()
def fit_vocabulary(name: str, pool: Path, output: Path, words: int = 0) -> None:
    """Save encoder NAME with only the wordpieces that POOL uses.

    --words adds that many frequent words that took several pieces, since time goes by pieces.
    """
    source, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
    spec = json.loads(source.backend_tokenizer.to_str())
    if spec["model"]["type"] != "Unigram":
        raise InputError(f"The encoder '{name}' needs a SentencePiece (Unigram) tokenizer.")
    vocabulary = spec["model"]["vocab"]

    data = srsly.read_gzip_json(pool)
    counts = Counter(word for text in data["texts"] for word in text["words"])
    known = sorted({*counts, *(word for like in data["like"].values() for word in like)})
    pieces = dict(zip(known, source(known, add_special_tokens=False).input_ids, strict=True))
    basic = {i for i, (piece, _) in enumerate(vocabulary) if _is_basic(piece)}
    special = {i for i in source.all_special_ids if i < len(vocabulary)}
    kept = sorted(special | basic | {i for ids in pieces.values() for i in ids})
    taken = {piece for piece, _ in vocabulary}
    saving = Counter({word: n * (len(pieces[word]) - 1) for word, n in counts.items()})
    plain = (w for w, n in saving.most_common() if n > 3 and w.replace("-", "").isalpha())
    whole = [w for w in plain if f"▁{w}" not in taken and unicodedata.is_normalized("NFKC", w)][
        :words
    ]

    # The markers that frame a window come first in the vocabulary, and so keep their ids.
    new_id = {old: new for new, old in enumerate(kept)}
    spec["model"]["vocab"] = [vocabulary[i] for i in kept] + [[f"▁{w}", _WHOLE] for w in whole]
    spec["added_tokens"] = [
        {**token, "id": new_id[token["id"]]}
        for token in spec["added_tokens"]
        if token["id"] in new_id
    ]
    old = model.get_input_embeddings().weight
    mean = old[kept].mean(0)
    added = [mean + (old[pieces[w]] - mean).sum(0) / len(pieces[w]) ** 0.5 for w in whole]
    weights = torch.vstack([old[kept], *added])
    model.set_input_embeddings(torch.nn.Embedding.from_pretrained(weights, freeze=False))
    model.config.vocab_size = len(weights)
    model.save_pretrained(output)
    tokenizer = Tokenizer.from_str(json.dumps(spec))
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(output)
    print(f"{len(kept)} wordpieces of {name}, and {len(whole)} whole words")
