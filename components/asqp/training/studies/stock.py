"""spaCy's own `ner` and `spancat` beside the project's extractor, on one encoder and one corpus."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import Any

import spacy
from spacy.language import Language

from asqp import scoring
from asqp.schema import Review
from asqp.scoring import evaluation
from asqp.training.corpus import read_reviews
from asqp.training.encoder.export import export_pipeline
from asqp.training.measure import write_metrics
from asqp.training.studies.folds import identify, plan_fold

_HEADS_RATE = 0.001  # That of configs/joint.cfg, where the encoder's is a fraction of it.
_ROUNDS, _TIMED = 3, 64  # Speed is the median of rounds over the first reviews.


def _overrides(name: str, steps: str, encoder: str, rate: float) -> list[str]:
    common = [f"--training.max_steps={steps}", f"--training.eval_frequency={steps}"]
    common += ["--training.batcher.size=8"]
    shared = [*common, f'--paths.encoder="{encoder}"']
    stock = [*shared, f"--training.optimizer.learn_rate.initial_rate={rate}"]
    ours = [*shared, f"--components.encoder.model.rate_factor={rate / _HEADS_RATE}"]
    return {"joint": ours, "cnn": common}.get(name, stock)


def _pipelines(
    settings: dict[str, list[str]], train: list[Review], dev: list[Review], output: Path
) -> Iterator[tuple[str, Language]]:
    for name, overrides in settings.items():
        config = Path("configs", f"{name}.cfg")
        identity = identify(config, train + dev, overrides, 1, "pt")
        plan_fold(config, train, dev, output / name, overrides, "pt", identity).train()
        yield name, spacy.load(model := output / name / "model-last")
        if name == "joint":
            yield "joint, exported", export_pipeline(spacy.load(model), [r.text for r in dev])


def _milliseconds(nlp: Language, gold: list[Review]) -> float:
    gold, start = gold[:_TIMED], time.process_time()
    sum(1 for _ in nlp.pipe(review.text for review in gold))
    return 1000 * (time.process_time() - start) / len(gold)


def compare_stock(
    corpus: Path, output: Path, encoder: str, rate: float, runs: list[str], split: str = "dev"
) -> None:
    """Train RUNS on CORPUS' train split, with ENCODER at RATE, into OUTPUT.

    A run is a config's name and its batches, such as ner:400. Each row has aspect F1 on --split
    with the 95% interval of its change from the first row, quad F1, and CPU milliseconds a review.
    Finished models are kept.
    """
    train, dev, gold = (read_reviews(corpus / f"{x}.spacy") for x in ("train", "dev", split))
    lengths = dict(run.split(":") for run in runs)
    settings = {name: _overrides(name, steps, encoder, rate) for name, steps in lengths.items()}
    pipelines = dict(_pipelines(settings, train, dev, output))
    found = {name: evaluation.predict(nlp, gold) for name, nlp in pipelines.items()}
    rounds = [{k: _milliseconds(nlp, gold) for k, nlp in pipelines.items()} for _ in range(_ROUNDS)]
    first = next(iter(found.values()))
    results: dict[str, Any] = {}
    for name, own in found.items():
        ate, asqp = (scoring.prf(gold, own, task) for task in ("ate", "asqp"))
        low, high = ate["change"] = scoring.difference_interval(gold, own, first, "ate")
        cost = median(times[name] for times in rounds)
        results[name] = {"ate": ate, "asqp": asqp, "milliseconds": cost}
        change = f"({low:+.3f} to {high:+.3f})"
        print(f"| {name} | {ate['f']:.3f} {change} | {asqp['f']:.3f} | {cost:.1f} |")
    write_metrics(output / f"{split}.json", results)
