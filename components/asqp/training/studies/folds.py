"""Cross-validate any config, and apply its best fold to the test split."""

import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Any

import spacy
import typer
from spacy.language import Language
from spacy.training import Example
from weasel.util import get_checksum

from asqp import annotations, scoring
from asqp.corpora.splits import bucket
from asqp.schema import Review
from asqp.scoring import evaluation
from asqp.training.corpus import read_reviews, write_reviews
from asqp.training.measure import write_metrics
from asqp.training.studies import exhibits
from asqp.training.studies.tags import score_tags


def split_folds(reviews: list[Review], folds: int) -> list[tuple[list[Review], list[Review]]]:
    """(training, validation) for each fold. Reviews with the same text stay together."""
    texts = sorted({review.text for review in reviews}, key=lambda text: bucket(text, 2**256))
    fold_of = {text: i % folds for i, text in enumerate(texts)}
    return [
        ([r for r in reviews if fold_of[r.text] != i], [r for r in reviews if fold_of[r.text] == i])
        for i in range(folds)
    ]


def _checksums(overrides: list[str]) -> list[str]:
    """Of any folder that an override names, such as an encoder's, as `spacy project` takes them."""
    values = (override.split("=")[-1].strip('"') for override in overrides)
    return [get_checksum(value) for value in values if value and Path(value).is_dir()]


def train_folds(
    config: Path,
    reviews: list[Review],
    output: Path,
    overrides: list[str],
    folds: int,
    lang: str,
    more: Sequence[str] = (),
) -> Iterator[tuple[Path, list[Review]]]:
    """Each fold's `spacy train` output and validation reviews. A finished fold is not run again.

    Every fold also trains on the .spacy files in `more`.
    """
    settings = [
        config.read_bytes(),
        overrides,
        *_checksums(overrides),
        *map(get_checksum, more),
        folds,
        lang,
    ]
    identity = repr([settings, [(review.text, review.quads) for review in reviews]])
    for number, (training, validation) in enumerate(split_folds(reviews, folds), 1):
        folder = output / f"fold{number}"
        done = folder / f"done-{bucket(identity, 16**12):012x}"
        if not done.exists():
            shutil.rmtree(folder, ignore_errors=True)
            command = [sys.executable, "-m", "spacy", "train", str(config), "--output", str(folder)]
            for name, part in [("train", training), ("dev", validation)]:
                write_reviews(part, folder / f"{name}.spacy", lang)
                paths = [str(folder / f"{name}.spacy"), *(more if name == "train" else ())]
                command += [f"--paths.{name}", ",".join(paths)]
            if subprocess.run([*command, "--nlp.lang", lang, *overrides]).returncode:
                sys.exit(1)
            done.touch()
        yield folder, validation


def _apply(nlp: Language, gold: list[Review]) -> tuple[list[Example], dict[str, Any]]:
    docs = list(nlp.pipe(evaluation.questions(nlp, gold)))
    references = [annotations.annotate(nlp.make_doc(review.text), review) for review in gold]
    examples = [Example(doc, reference) for doc, reference in zip(docs, references, strict=True)]
    found = list(map(annotations.to_review, docs))
    scores = {task: scoring.score_task(gold, found, task) for task in ("ate", "asqp")}
    return examples, {**scores, "tags": score_tags(examples)}


def cross_validate(
    config: Path,
    corpus: Path,
    output: Path,
    overrides: Annotated[
        list[str] | None, typer.Argument(help="For spacy train, after --.")
    ] = None,
    folds: int = 3,
    lang: str = "pt",
) -> None:
    """Train CONFIG on folds of CORPUS' train and dev splits, and write the results to OUTPUT.

    The fold with the best macro-F1 over tags is applied to the test split. A rerun with the same
    settings and files keeps the folds that are done.
    """
    reviews = read_reviews(corpus / "train.spacy", corpus / "dev.spacy")
    results = [
        _apply(spacy.load(folder / "model-best"), validation)[1]
        for folder, validation in train_folds(config, reviews, output, overrides or [], folds, lang)
    ]
    best = 1 + max(range(folds), key=lambda i: results[i]["tags"]["macro_f"])
    nlp = spacy.load(output / f"fold{best}" / "model-best")
    examples, test = _apply(nlp, read_reviews(corpus / "test.spacy"))
    write_metrics(output / "scores.json", {"folds": results, "best_fold": best, "test": test})
    exhibits.plot_confusion(test["tags"], output / "confusion.png")
    exhibits.plot_distributions(reviews, output / "distributions.png")
    exhibits.write_predictions(examples, output / "predictions.xlsx")
    named = {f"fold {i}": scores for i, scores in enumerate(results, 1)}
    for name, scores in (named | {f"test (fold {best})": test}).items():
        tags = scores["tags"]
        quads = f", quad F1 {scores['asqp']['f']:.3f}" if "linker" in nlp.pipe_names else ""
        print(
            f"{name}: accuracy {tags['accuracy']:.3f}, tag macro-F1 {tags['macro_f']:.3f}, "
            f"aspect F1 {scores['ate']['f']:.3f}{quads}"
        )
