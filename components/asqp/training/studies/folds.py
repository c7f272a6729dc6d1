"""Cross-validate any config, and apply its best fold to the test split."""

import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple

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


class Fold(NamedTuple):
    #: The output of `spacy train`.
    folder: Path
    validation: list[Review]
    #: Does nothing if the fold has been trained with the same settings and files.
    train: Callable[[], None]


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


def _train(command: list[str], parts: dict[Path, list[Review]], lang: str, done: Path) -> None:
    if done.exists():
        return
    shutil.rmtree(done.parent, ignore_errors=True)
    for path, reviews in parts.items():
        write_reviews(reviews, path, lang)
    if subprocess.run(command).returncode:
        sys.exit(1)
    done.touch()


def identify(
    config: Path,
    reviews: list[Review],
    overrides: list[str],
    folds: int,
    lang: str,
    more: Sequence[str] = (),
) -> int:
    """A number that changes with anything that the folds are trained from."""
    files = [get_checksum(path) for path in more if path != "FOLD"]
    settings = [config.read_bytes(), overrides, *_checksums(overrides), more, files, folds, lang]
    return bucket(repr([settings, [(review.text, review.quads) for review in reviews]]), 16**12)


def plan_fold(
    config: Path,
    training: list[Review],
    validation: list[Review],
    folder: Path,
    overrides: list[str],
    lang: str,
    identity: int,
    more: Sequence[str] = (),
) -> Fold:
    """It also trains on the .spacy files in `more`, where FOLD is its own once again."""
    train, dev = folder / "train.spacy", folder / "dev.spacy"
    paths = ",".join(str(train) if path == "FOLD" else path for path in ["FOLD", *more])
    command = [sys.executable, "-m", "spacy", "train", str(config), "--output", str(folder)]
    command += ["--paths.train", paths, "--paths.dev", str(dev), "--nlp.lang", lang, *overrides]
    parts, done = {train: training, dev: validation}, folder / f"done-{identity:012x}"
    return Fold(folder, validation, partial(_train, command, parts, lang, done))


def plan_folds(
    config: Path,
    reviews: list[Review],
    output: Path,
    overrides: list[str],
    folds: int,
    lang: str,
    more: Sequence[str] = (),
) -> Iterator[Fold]:
    identity = identify(config, reviews, overrides, folds, lang, more)
    for number, parts in enumerate(split_folds(reviews, folds), 1):
        yield plan_fold(config, *parts, output / f"fold{number}", overrides, lang, identity, more)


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
    results = []
    for fold in plan_folds(config, reviews, output, overrides or [], folds, lang):
        fold.train()
        results.append(_apply(spacy.load(fold.folder / "model-best"), fold.validation)[1])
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
