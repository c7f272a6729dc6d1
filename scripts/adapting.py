"""Measure `asqp label` and `asqp adapt`, with stored labels in the place of a person."""

import random
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import openpyxl
import spacy
import srsly

from asqp import annotations
from asqp.adapting import commands
from asqp.adapting.choosing import candidates, choose, tidy
from asqp.adapting.heads import Heads
from asqp.adapting.learning import learn
from asqp.adapting.rehearsal import said
from asqp.adapting.sheet import write_sheet
from asqp.analysis.record import Part
from asqp.corpora.placing import Placer
from asqp.corpora.sources import read_texts
from asqp.schema import COMPLETE, OTHERS, SHARED_TASK, QuadRecord, Review, pair_offsets
from asqp.scoring.coverage import overlap, topics
from asqp.training.commands import run
from asqp.training.corpus import read_reviews

TOPIC = "diet"
#: What an analyst might give as --containing.
WORDS = ("vegetari", "vegan", "glúten", "lactose")


def _review(row: Any, labels: dict) -> Review:
    """The row's text as a sheet has it, with its quads of the new topic."""
    stored, placer, quads = Placer(row.text), Placer(tidy(row.text)), []
    for aspect, opinion, topic, polarity in labels.get((row.id, row.box), ()):
        words = stored.spell((aspect and tuple(aspect), opinion and tuple(opinion)))
        quads.append(QuadRecord(*pair_offsets(*placer.place(*words)), OTHERS, polarity, 1, topic))
    return Review(row.id, placer.text, quads, scheme=COMPLETE, box=row.box or None)


def _with_topic(found: Review, own: Review) -> Review:
    """The new topic's quads take the place of those that they touch. The rest stay unchanged."""
    spans = [where for quad in own.quads for where in (quad.aspect, quad.opinion)]
    kept = [q for q in found.quads if not any(overlap(a, b) for a in q[:2] for b in spans)]
    return replace(found, quads=sorted([*kept, *own.quads], key=lambda quad: quad[:2]))


def _predict(nlp: Any, reviews: list[Review], scheme: str = COMPLETE) -> list[Review]:
    docs = (annotations.prepare(nlp.make_doc(r.text), r.box, scheme) for r in reviews)
    return list(map(annotations.to_review, nlp.pipe(docs, disable=["classifier"])))


def _show(name: str, scores: dict[str, Any]) -> None:
    print(
        f"{name}: " + ", ".join(f"{key} {value:.3f}" for key, value in scores.items()), flush=True
    )


def topic(model: str, assets: Path, corpus: Path, count: int = 200) -> None:
    """Teach MODEL dietary needs from --count texts of training places, and score it on the rest."""
    lines = srsly.read_jsonl(corpus / "labels/adapt.jsonl")
    labels = {(line["id"], line["box"]): line["quads"] for line in lines}
    own, others = {}, []
    for row in read_texts(assets).itertuples():
        review = _review(row, labels)
        if row.split == "train":
            own[review.text, review.box] = review
        else:
            others.append(review)
    heads, start = Heads(spacy.load(model)), time.process_time()
    parts = (Part("text", text, box) for text, box in own)
    chosen = choose(heads, candidates(parts, count, WORDS), count)
    print(f"label: {len(own):,} texts, {time.process_time() - start:.0f} s of CPU")
    corrected = [_with_topic(found, own[found.text, found.box]) for found in chosen]
    print(f"{sum(bool(own[r.text, r.box].quads) for r in chosen)} of {count} have the topic")
    with tempfile.TemporaryDirectory() as folder:
        sheet, output = Path(folder, "sheet.xlsx"), Path(folder, "model")
        write_sheet(sheet, corrected, heads.topics, "en")
        book = openpyxl.load_workbook(sheet)
        for _, checked, _, text, *_ in book.worksheets[0].iter_rows(min_row=2):
            checked.value = text.value and "yes"
        book.save(sheet)
        start, clock = time.process_time(), time.perf_counter()
        commands.adapt([sheet], output, model, (), print)
        used, passed = time.process_time() - start, time.perf_counter() - clock
        print(f"adapt: {used:.0f} s of CPU, {passed:.0f} s in all")
        models = {"before": spacy.load(model), "after": spacy.load(output)}

    test, shared = (read_reviews(corpus / name / "test.spacy") for name in ("complete", "asqp_ate"))
    for name, nlp in models.items():
        _show(f"old topics {name}, {len(test):,} texts", commands.scores(test, _predict(nlp, test)))
    before, after = (_predict(nlp, shared, SHARED_TASK) for nlp in models.values())
    print(f"the shared task's scheme is unchanged: {before == after}")
    gold, found = (
        {(i, item) for i, r in enumerate(side) for item in topics(r) if item[0] == TOPIC}
        for side in (others, _predict(models["after"], others))
    )
    right = len(gold & found)
    scores = {
        "P": right / len(found),
        "R": right / len(gold),
        "F1": 2 * right / len([*gold, *found]),
    }
    _show(f"{TOPIC}, {len(gold)} mentions in {len(others):,} texts of other places", scores)


def doubt(model: str, corpus: Path, count: int = 100, draws: int = 3) -> None:
    """Correct --count texts of the dev set, chosen by doubt or at random, and score on test."""
    pool, test = (read_reviews(corpus / f"complete/{name}.spacy") for name in ("dev", "test"))
    base, gold = Heads(spacy.load(model)), {(review.text, review.box): review for review in pool}
    readable = choose(base, [pool], len(pool))  # In the order of choosing.
    tested = base.encode(test)
    _show("no corrections", commands.scores(test, base.predict(tested)))
    drawn = [random.Random(seed).sample(readable, count) for seed in range(draws)]
    for name, sheets in {"doubt": [readable[:count]], "random": drawn}.items():
        rows = []
        for found in sheets:
            reviews, heads = [gold[r.text, r.box] for r in found], Heads(spacy.load(model))
            pairs = list(zip(reviews, found, strict=True))
            learn(heads, reviews, base.encode(reviews), {})
            effort = {
                "words": sum(len(review.text.split()) for review in reviews),
                "wrong quads": sum(len(said(a).keys() ^ said(b).keys()) for a, b in pairs),
                "wrong topics": sum(len(topics(a) ^ topics(b)) for a, b in pairs),
            }
            rows.append(effort | commands.scores(test, heads.predict(tested)))
        for measure in (np.mean, np.ptp)[: len(rows)]:
            _show(
                f"{name}, {measure.__name__}", {k: measure([r[k] for r in rows]) for k in rows[0]}
            )


if __name__ == "__main__":
    run(topic, doubt)
