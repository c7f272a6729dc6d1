"""The unlabelled texts that a teacher reads for the compact model, and like words for theirs."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd
import srsly
import torch
import wordfreq
from transformers import AutoModel, AutoTokenizer

from asqp import annotations
from asqp.corpora.sources import LANGUAGES, read_texts
from asqp.models.wordpieces import encoder_words
from asqp.schema import SHARED_TASK
from asqp.training.corpus import blank, read_reviews
from asqp.training.encoder.transformer import has_bfloat16

#: The commonest words of each language that the student is shown, in reviews or not.
_COMMON = {"pt": 30_000, **dict.fromkeys(LANGUAGES[1:], 8_000)}
_FREQUENT = 5  # The uses of a word in whose place a rarer one is shown.
_LIKE = 6


def _letters(words: Iterable[str]) -> str:
    return " ".join(filter(str.isalpha, words))


@torch.inference_mode()
def _like_words(counts: Counter[str], words: list[str], name: str) -> dict[str, list[str]]:
    """For each frequent word, the nearest of `words` by the encoder `name`. None is left out."""
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
    model.to(torch.bfloat16 if has_bfloat16(model.device) else torch.float32)
    lengths = dict(zip(words, map(len, tokenizer(words).input_ids), strict=True))
    words = sorted(words, key=lengths.__getitem__)
    means = []
    for first in range(0, len(words), 512):
        batch = tokenizer(words[first : first + 512], padding=True, return_tensors="pt")
        means.append((model(**batch).last_hidden_state * batch.attention_mask[..., None]).sum(1))
    vectors = torch.nn.functional.normalize(torch.cat(means))
    frequent = [i for i, word in enumerate(words) if counts[word] >= _FREQUENT]
    like: dict[int, set[int]] = {i: set() for i in frequent}
    for rows in torch.tensor(frequent).split(1024):
        for i, near in zip(
            rows.tolist(), (vectors[rows] @ vectors.T).topk(_LIKE).indices, strict=True
        ):
            like[i].update(near.tolist())
    for rows in torch.arange(len(words)).split(4096):
        nearest = (vectors[rows] @ vectors[frequent].T).topk(2).indices
        for i, near in zip(rows.tolist(), nearest.tolist(), strict=True):
            for j in near:
                like[frequent[j]].add(i)
    return {words[i]: sorted(words[j] for j in near) for i, near in like.items()}


def build_pool(assets: Path, gold: str, encoder: str, held_out: Path, output: Path) -> None:
    """Write to OUTPUT the texts of the training places in ASSETS, and those of the GOLD files.

    Each has its words as an encoder reads them, and a weight that favours complaints and the
    shared task's reviews. ENCODER tells which words are alike. The sentences in the `text` column
    of the TSV file HELD_OUT are tests, and are left out.
    """
    rows = read_texts(assets).query("split == 'train'")
    low = (6 - rows["rating"].astype(float).fillna(4)) ** 0.8
    weights = low * (1 + (rows["box"] == "disliked")) * (1 + 0.5 * (rows["type"] == "hotel"))
    texts: dict[tuple[str, Any], float] = {(title, ""): 0.3 for title in rows["title"]}
    texts |= dict(zip(zip(rows["text"], rows["box"], strict=True), weights, strict=True))
    for review in read_reviews(*gold.split(",")):
        weight = 20.0 if review.scheme == SHARED_TASK else 6
        texts.setdefault((review.text, review.box or ""), weight)

    nlp = blank("pt")
    nlp.add_pipe("asqp_normalizer", config={"languages": list(LANGUAGES)})
    tests = pd.read_csv(held_out, sep="\t")["text"]
    pool, unseen = [], {_letters(token.norm_ for token in doc) for doc in nlp.pipe(tests)}
    for ((_, box), weight), doc in zip(texts.items(), nlp.pipe(x for x, _ in texts), strict=True):
        words = list(filter(None, encoder_words(token.norm_ for token in doc)))
        language = annotations.get_language(doc)
        if words and language in LANGUAGES and _letters(words) not in unseen:
            pool.append(
                {"words": words, "box": box, "language": language, "weight": round(weight, 2)}
            )
    counts = Counter(word for text in pool for word in text["words"])
    common = {word for lang, size in _COMMON.items() for word in wordfreq.top_n_list(lang, size)}
    words = sorted(filter(str.isalpha, common | {word for word, n in counts.items() if n > 1}))
    output.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_gzip_json(output, {"texts": pool, "like": _like_words(counts, words, encoder)})
    print(f"{len(pool)} texts of {counts.total()} tokens, and {len(words)} words to vary them with")
