"""Real training and export, on a tiny encoder in the layout of an old BERT checkpoint."""

import json
import random
import re
import shutil
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pytest
import spacy
import torch
from spacy.util import load_config, load_model_from_config
from thinc.api import Adam

from asqp import annotations, scoring
from asqp.errors import InputError
from asqp.language import lexicon
from asqp.models.tagger import decode_spans
from asqp.schema import QuadRecord, Review
from asqp.scoring import evaluation
from asqp.training import corpus
from asqp.training.ablation import ablate
from asqp.training.augment import Swapper, make_noise
from asqp.training.averaging import make_averager
from asqp.training.clauses import mix_clauses
from asqp.training.demo import build_command
from asqp.training.export import export, export_pipeline
from asqp.training.folds import cross_validate, split_folds, train_folds
from asqp.training.teach import soft_labels


@pytest.fixture(scope="module")
def demo(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    subprocess.run([sys.executable, "scripts/encoder.py", "demo", folder], cwd=root, check=True)
    return folder


@pytest.fixture
def trained(demo):
    return spacy.load(demo / "training/asqp_ate/torch/model-last")


def test_the_demo_learns_and_builds_a_wheel(demo):
    assert json.loads((demo / "metrics/asqp_ate.json").read_text())["offsets"]["ate"]["f"] > 0.5
    (wheel,) = demo.glob("packages/asqp_ate/pt_asqp_ate-*+demo-*.whl")
    zipfile.ZipFile(wheel).extractall(demo / "installed")
    script = (
        "import spacy, asqp; nlp = spacy.load('pt_asqp_ate');"
        "print(asqp.__file__, nlp.meta['variant'], nlp('O quarto é limpo.')._.quads[0].opinion)"
    )
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=demo / "installed", capture_output=True, text=True
    )
    assert run.stdout.split() == [str(demo / "installed/asqp/__init__.py"), "demo", "limpo"]
    assert (demo / "installed/asqp/report/page/report.js").exists()


@pytest.mark.parametrize("blockwise", [False, True])
def test_export_keeps_the_vectors_of_a_long_text(trained, sample, blockwise):
    text = " ".join(review.text for review in sample[:30])
    expected = trained(text, disable=["linker"]).tensor
    assert len(expected) > 3 * 128
    exported = export_pipeline(trained, [review.text for review in sample], blockwise)
    assert np.abs(exported(text, disable=["linker"]).tensor - expected).mean() < 0.03


def test_a_changed_setting_reruns_only_the_steps_after_it(demo, tmp_path):
    shutil.copytree(demo, tmp_path, dirs_exist_ok=True)
    command = build_command(tmp_path) + ["--vars.label", "other"]
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    skipped = re.findall(r"Skipping '([\w-]+)'", output)
    assert skipped == ["convert", "train", "export", "train-classifier", "evaluate-classifier"]
    assert list(tmp_path.glob("packages/asqp_ate/*+other-*.whl"))


def test_export_fails_when_it_costs_too_much(demo, tmp_path):
    model, dev = demo / "training/asqp_ate/torch/model-last", demo / "corpus/asqp_ate/dev.spacy"
    with pytest.raises(InputError, match="Export costs"):
        export(model, dev, tmp_path / "out", max_loss=-1)
    assert not (tmp_path / "out").exists()


def test_odd_texts_in_torch(trained):
    docs = list(trained.pipe(["", " ", "O quarto é limpo.", "😀", "a" * 5000]))
    assert [quad.opinion.text for quad in docs[2]._.quads] == ["limpo"]


@pytest.mark.parametrize("bfloat16", [True, False])
def test_the_encoder_learns_from_a_batch_without_pairs(demo, root, sample, bfloat16):
    overrides = {"paths.encoder": str(demo / "tiny"), "components.encoder.model.bfloat16": bfloat16}
    nlp = load_model_from_config(
        load_config(root / "configs/joint.cfg", overrides, True), auto_fill=True
    )
    reviews = [sample[0], Review("", "Nada a dizer."), Review("", "")]
    examples = [corpus.to_example(annotations.annotate(nlp.make_doc(r.text), r)) for r in reviews]
    nlp.initialize(lambda: examples)
    weight = nlp.get_pipe("encoder").model.shims[0].transformer.encoder.layer[0].output.dense.bias
    nlp.update(examples[1:], sgd=False)  # As `spacy train` does: all gradients, then the step.
    nlp.get_pipe("encoder").finish_update(Adam(0.01))
    assert torch.isfinite(weight).all() and weight.abs().sum() > 0


def test_a_student_learns_from_soft_labels(nlp, demo, root, sample, tmp_path):
    corpus.write_docs(soft_labels(nlp, [r.text for r in sample[:16]]), tmp_path / "taught.spacy")
    config = load_config(root / "configs/compact.cfg", {"paths.encoder": str(demo / "tiny")}, True)
    student = load_model_from_config(config, auto_fill=True)
    read = corpus.make_corpus(str(tmp_path / "taught.spacy"), make_noise(0.1, 0.1, 0.1, 0.1), 0.2)
    spacy.util.fix_random_seed(0)
    student.initialize(lambda: read(student))
    optimizer = Adam(0.005)
    for _ in range(100):
        student.update(list(read(student)), sgd=optimizer, annotates=["normalizer"])
    taught, learnt = (evaluation.predict(model, sample[:16]) for model in (nlp, student))
    assert scoring.prf(taught, learnt, "asqp")["f"] > 0.8


def test_augmentation_keeps_spans_on_their_words(sample):
    random.seed(0)
    nlp, noise, swap = corpus.blank("pt"), make_noise(0, 0, 1, 1), Swapper(sample)
    terms = {r.text[a:b].upper() for r in sample for a, b in r.aspects}
    for review in sample:
        swapped = swap(review, 1)
        noisy = noise(annotations.annotate(nlp.make_doc(swapped.text), swapped))
        assert {quad.aspect.text for quad in annotations.get_quads(noisy)} <= terms
        assert len(annotations.get_quads(noisy)) == len(review.quads)


def test_mixed_clauses_keep_their_own_labels(sample):
    def labelled(review):
        return {(review.text[slice(*q.opinion)], q.category, q.polarity) for q in review.quads}

    random.seed(0)
    nlp = corpus.blank("pt")
    docs = [annotations.annotate(nlp.make_doc(review.text), review) for review in sample]
    mixed = [labelled(annotations.to_review(doc)) for doc in mix_clauses(docs, 40)]
    assert set().union(*mixed) <= set().union(*map(labelled, sample))
    assert sum(len({polarity for *_, polarity in quads}) > 1 for quads in mixed) > 15


def test_framed_clauses_change_their_polarity_only_if_negated():
    random.seed(0)
    quad = QuadRecord((6, 12), (21, 25), "structure", "NEG")
    review = Review("", "Mas o quarto é muito ruim.", [quad])
    doc = annotations.annotate(corpus.blank("pt").make_doc(review.text), review)
    seen = set()
    for mixed in mix_clauses([doc] * 300, 300, ["POS", "NEG"]):
        first = annotations.get_quads(mixed)[0]
        assert (first.aspect.text, first.opinion.text) == ("quarto", "ruim")
        seen.add((mixed[: first.opinion.end].text, first.polarity))
    assert len(dict(seen)) == len(seen)
    assert seen <= {("Mas o quarto é muito ruim", "NEG")} | {
        (f"{frame.format(verb='é').replace('X', 'o quarto')} ruim", polarity)
        for kind, polarity in [("opposite", "POS"), ("same", "NEG")]
        for frame in lexicon.rules()["frames"][kind]
    }
    assert seen > {
        ("Mas o quarto é muito ruim", "NEG"),
        ("o quarto não é ruim", "POS"),
        ("não achei o quarto ruim", "POS"),
        ("achei o quarto ruim", "NEG"),
        ("o quarto não deixa de ser ruim", "NEG"),
    }


def test_reworded_clauses_keep_their_soft_tags(nlp):
    random.seed(0)
    mixed = list(
        mix_clauses(list(soft_labels(nlp, ["O banheiro é limpo."] * 30)), 40, ["POS", "NEG"])
    )
    aspects = {quad.aspect.text for doc in mixed for quad in annotations.get_quads(doc)}
    assert aspects == {"banheiro", "casa de banho", "wc"}
    for doc in mixed:
        spans = decode_spans(annotations.get_soft_tags(doc)[:, 0].astype("float32"), 0.3)
        assert [span[:2] for span in spans] == [(s.start, s.end) for s in doc.spans["aspects"]]


def test_published_offsets_survive_conversion(tmp_path):
    review = Review("r", "quarto limpo", [QuadRecord((2, 6), (7, 12), "structure", "POS")])
    corpus.write_reviews([review], tmp_path / "c.spacy", "pt")
    assert corpus.read_reviews(tmp_path / "c.spacy") == [review]


def test_a_review_stays_in_one_fold(sample):
    folds = split_folds(sample + sample[:10], 3)
    assert sum(len(held_out) for _, held_out in folds) == 100
    assert all(not {r.text for r in a} & {r.text for r in b} for a, b in folds)


def test_a_fold_is_trained_again_only_if_its_encoder_has_changed(demo, root, sample, tmp_path):
    encoder = shutil.copytree(demo / "tiny", tmp_path / "tiny")
    overrides = [f'--paths.encoder="{encoder}"', "--training.max_steps=1"]

    def trained_at():
        folds = train_folds(root / "configs/joint.cfg", sample, tmp_path, overrides, 2, "pt")
        return (next(folds)[0] / "train.spacy").stat().st_mtime_ns

    first = trained_at()
    assert trained_at() == first
    with (encoder / "config.json").open("a") as file:
        file.write("\n")
    assert trained_at() > first


def test_the_papers_workflow(demo, root, tmp_path):
    overrides = ["--paths.encoder", str(demo / "tiny"), "--training.max_steps", "250"]
    overrides += ["--training.optimizer.learn_rate.initial_rate", "0.003"]
    cross_validate(root / "configs/paper.cfg", demo / "corpus/asqp_ate", tmp_path, overrides, 2)
    scores = json.loads((tmp_path / "scores.json").read_text())
    assert len(scores["folds"]) == 2 and scores["test"]["ate"]["f"] > 0.3
    assert {path.name for path in tmp_path.glob("*.png")} == {"confusion.png", "distributions.png"}
    header, row, *_ = openpyxl.load_workbook(tmp_path / "predictions.xlsx").active.values
    cells = dict(zip(header, row, strict=True))
    (start, end), *_ = json.loads(cells["gold_positions"])
    assert cells["text"][start:end] == json.loads(cells["gold_terms"])[0]


def test_ablation_compares_variants_with_the_first(demo, root, tmp_path):
    (tmp_path / "variants.toml").write_text(f"""
        [whole]
        config = '{root / "configs/joint.cfg"}'
        [whole.train]
        "paths.encoder" = '{demo / "tiny"}'
        "training.max_steps" = 200
        "components.encoder.model.rate_factor" = 1.0
        [unlinked]
        load.disable = ["linker"]
    """)
    ablate(tmp_path / "variants.toml", demo / "corpus/asqp_ate", tmp_path, folds=2, test=True)
    whole, unlinked = json.loads((tmp_path / "scores.json").read_text()).values()
    assert whole["asqp"]["f"] > 0.1 and whole["asqp"]["change"] == [0, 0]
    low, high = unlinked["asqp"]["change"]
    assert unlinked["asqp"]["test"] == 0 and low < -whole["asqp"]["f"] < high < 0
    assert len(list(tmp_path.glob("*/fold1"))) == 1


def test_training_ends_on_the_mean_of_its_checkpoints(trained):
    tagger = trained.get_pipe("extractor").model.layers[1]
    encoder = trained.get_pipe("encoder").model.shims[0].transformer.encoder.layer[0].output.dense
    average = make_averager(last=8, share=0.75, every=2)
    for step in range(9):
        tagger.get_param("b")[:] = encoder.bias.data[:] = step
        average(trained, {"step": step})
    assert np.allclose(tagger.get_param("b"), 5) and np.allclose(encoder.bias.data, 5)
