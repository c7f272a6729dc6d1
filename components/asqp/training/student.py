"""The compact model's starting point: a few layers of a small encoder, for Portuguese only."""

import json
import unicodedata
from collections import Counter
from pathlib import Path

import srsly
import torch
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer, PreTrainedTokenizerFast

from asqp.errors import InputError
from asqp.language import lexicon

_COMMON_WORDS = 30_000


def _is_basic(piece: str) -> bool:
    """One Latin letter, digit, punctuation mark, symbol or emoji, with which any word is spelt."""
    letter = piece.removeprefix("▁") or piece
    return len(letter) == 1 and (ord(letter) < 0x250 or unicodedata.category(letter)[0] in "PS")


def make_student(
    name: str, texts: Path, output: Path, layers: int = 4, pieces: int = 20_000
) -> None:
    """Save the first --layers of encoder NAME, with the --pieces most used by TEXTS."""
    source = AutoTokenizer.from_pretrained(name)
    spec = json.loads(source.backend_tokenizer.to_str())
    if spec["model"]["type"] != "Unigram":
        raise InputError(f"The student '{name}' needs a SentencePiece (Unigram) tokenizer.")
    vocabulary = spec["model"]["vocab"]

    corpus = [record["text"].lower() for record in srsly.read_jsonl(texts)]
    corpus += list(lexicon.ranks())[:_COMMON_WORDS]
    used = Counter(i for ids in source(corpus, add_special_tokens=False).input_ids for i in ids)
    basic = {i for i, (piece, _) in enumerate(vocabulary) if _is_basic(piece)}
    special = {i for i in source.all_special_ids if i < len(vocabulary)}
    kept = sorted(special | basic | {i for i, _ in used.most_common(pieces)})

    # The markers that frame a window come first in the vocabulary, and so keep their ids.
    new_id = {old: new for new, old in enumerate(kept)}
    spec["model"]["vocab"] = [vocabulary[i] for i in kept]
    spec["added_tokens"] = [
        {**token, "id": new_id[token["id"]]}
        for token in spec["added_tokens"]
        if token["id"] in new_id
    ]
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=Tokenizer.from_str(json.dumps(spec)))

    model = AutoModel.from_pretrained(name, num_hidden_layers=layers)
    weights = model.get_input_embeddings().weight[kept]
    model.set_input_embeddings(torch.nn.Embedding.from_pretrained(weights, freeze=False))
    model.config.vocab_size = len(kept)
    model.save_pretrained(output)
    tokenizer.save_pretrained(output)
    print(f"{layers} layers and {len(kept)} wordpieces of {name}")
