"""Time the pipelines beside their peers, in one run. Needs pt_core_news_md."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import pandas as pd
import spacy
from spacy.cli.init_config import init_config
from spacy.language import Language
from spacy.training import Example
from spacy.util import load_config, load_model_from_config, minibatch

from asqp.training.commands import run
from asqp.training.corpus import read_docs, read_reviews, to_example

START = "import sys, spacy; spacy.load(sys.argv[1])('O quarto era limpo.')"


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def stock(corpus: Path, encoder: str | None) -> tuple[Language, list[Example]]:
    """`spacy init config`'s NER, over `encoder` or a CNN. Untrained weights are no faster."""
    config = init_config(lang="pt", pipeline=["ner"], gpu=bool(encoder))
    if encoder:
        config["components"]["transformer"]["model"]["name"] = encoder
    nlp = load_model_from_config(config, auto_fill=True)
    examples = list(map(to_example, read_docs(nlp, [corpus / "train.spacy"])))
    nlp.initialize(lambda: examples)
    return nlp, examples


def training_rate(nlp: Language, examples: list[Example], annotates: list[str]) -> float:
    """Reviews a second, on batches of 8 of like length from all over the corpus."""
    batches = list(minibatch(sorted(examples, key=lambda example: len(example.text)), 8))[5::11]
    optimizer = nlp.create_optimizer()
    nlp.update(batches[0], sgd=optimizer, drop=0.1, annotates=annotates)
    taken = seconds(
        lambda: [nlp.update(b, sgd=optimizer, drop=0.1, annotates=annotates) for b in batches]
    )
    return sum(map(len, batches)) / taken


def measure(nlp: Language, texts: list[str], rounds: int) -> tuple[float, float]:
    """The best reviews a second through `nlp.pipe`, and the median milliseconds for one."""
    nlp("Bom hotel.")
    best = min(seconds(lambda: sum(1 for _ in nlp.pipe(texts))) for _ in range(rounds))
    latencies = [seconds(lambda: nlp(text)) for text in texts[:20]]  # noqa: B023
    return len(texts) / best, 1000 * statistics.median(latencies)


def benchmark(
    corpus: Path,
    full: Path,
    encoder: str,
    python: str = "",
    training: bool = True,
) -> None:
    """Time on CORPUS' dev and test reviews. FULL is the pipeline that `all` built over ENCODER.

    Start-up is measured in --python. spaCy imports torch wherever it is installed, so
    name an environment with just `pip install .` and pt_core_news_md.
    """
    texts = [review.text for review in read_reviews(corpus / "dev.spacy", corpus / "test.spacy")]
    transformer, examples = stock(corpus, encoder)
    results = {
        "pt_asqp_ate, compact": measure(spacy.load("pt_asqp_ate"), texts, 3),
        "stock CNN ner": measure(stock(corpus, None)[0], texts, 3),
        "pt_core_news_md": measure(spacy.load("pt_core_news_md"), texts, 3),
        "pt_asqp_ate, full": measure(spacy.load(full), texts, 1),
        "stock transformer + ner": measure(transformer, texts, 1),
    }
    table = pd.DataFrame(results, ["reviews/s", "ms for one"]).T
    for ours in ("compact", "full"):
        table[f"{ours} is faster by"] = results[f"pt_asqp_ate, {ours}"][0] / table["reviews/s"]
    print(table.round(1).to_string(), flush=True)

    for name in ("pt_asqp_ate", "pt_core_news_md"):
        command = [python or sys.executable, "-c", START, name]
        best = min(seconds(lambda: subprocess.run(command, check=True)) for _ in range(3))  # noqa: B023
        print(f"{name}: {best:.2f} s from process start to the first result", flush=True)
    if training:
        theirs = training_rate(transformer, examples, [])
        del transformer
        config = load_config("configs/joint.cfg", {"paths.encoder": encoder}, interpolate=True)
        nlp = load_model_from_config(config, auto_fill=True)
        examples = list(map(to_example, read_docs(nlp, [corpus / "train.spacy"])))
        nlp.initialize(lambda: examples)
        rate = training_rate(nlp, examples, ["normalizer"])
        print(f"Training: {rate:.1f} reviews/s, {rate / theirs:.1f} times stock's {theirs:.1f}")


if __name__ == "__main__":
    run(benchmark)
