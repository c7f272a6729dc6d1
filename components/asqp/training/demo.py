"""The project's own steps, offline, on the sample corpus and a tiny untrained encoder."""

import json
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pandas as pd
import torch
from transformers import BertConfig, BertModel

from asqp.corpora.splits import split_of
from asqp.training.corpus import blank

SAMPLE = Path("corpus/sample")
_PROJECT = [
    "project.yml",
    "setup.py",
    "pyproject.toml",
    "README.md",
    "LICENSE",
    "NOTICE",
    "components/pt_asqp_ate/__init__.py",
]


def tiny_encoder(texts: list[str], folder: Path) -> None:
    """Write a two-layer BERT with random weights, laid out as BERTimbau's checkpoint is."""
    nlp = blank("pt")
    nlp.add_pipe("asqp_normalizer")
    words = Counter(t.norm_ for doc in nlp.pipe(texts) for t in doc if t.is_alpha)
    letters = sorted({letter for text in texts for letter in text.lower() if letter.strip()})
    markers = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    vocabulary = list(dict.fromkeys([*markers, *letters, *(f"##{x}" for x in letters), *words]))
    config = BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=128,
        max_position_embeddings=128,
    )
    torch.manual_seed(0)
    config.save_pretrained(folder)
    weights = BertModel(config).state_dict()
    weights["embeddings.word_embeddings.weight"] *= 10  # Or it learns the words' positions.
    torch.save(weights, folder / "pytorch_model.bin")
    (folder / "vocab.txt").write_text("\n".join(vocabulary) + "\n", encoding="utf-8")
    (folder / "tokenizer_config.json").write_text(json.dumps({"do_lower_case": False}))


def build_command(folder: Path) -> list[str]:
    settings = {
        "corpus": SAMPLE / "quads.json",
        "ratings": SAMPLE,
        "ratings_group": "id",
        "encoder": "tiny",
        "steps": 400,
        "rate_factor": 1.0,
        "label": "demo",
        "export_loss": 0.1,  # One quad is 0.03 of the sample's dev split.
    }
    overrides = [part for key, value in settings.items() for part in (f"--vars.{key}", str(value))]
    return [sys.executable, "-m", "spacy", "project", "run", "build", str(folder), *overrides]


def demo(folder: Path) -> None:
    """Run the `build` workflow in FOLDER, a copy of the project, so that `all` keeps its state."""
    for name in ("configs", "scripts", SAMPLE):
        shutil.copytree(name, folder / name, dirs_exist_ok=True)
    for name in _PROJECT:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(name, folder / name)
    reviews = pd.read_csv(SAMPLE / "reviews.csv")
    held_out = reviews["id"].map(split_of) == "test"
    reviews[~held_out].to_csv(folder / SAMPLE / "train.csv", index=False)
    reviews[held_out].to_csv(folder / SAMPLE / "test.csv", index=False)
    tiny_encoder(reviews["text"][~held_out].tolist(), folder / "tiny")
    sys.exit(subprocess.run(build_command(folder), check=False).returncode)
