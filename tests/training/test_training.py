"""Real training and export, on a tiny encoder in the layout of an old BERT checkpoint."""

import json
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
from spacy.training import Corpus
from spacy.training.augment import create_lower_casing_augmenter
from spacy.util import load_config, load_model_from_config
from thinc.api import Adam

from asqp import annotations
from asqp.errors import InputError
from asqp.schema import QuadRecord, Review
from asqp.training import corpus
from asqp.training.augment import make_noise
from asqp.training.demo import build_command
from asqp.training.encoder.averaging import make_averager
from asqp.training.encoder.export import export, export_pipeline
from asqp.training.studies.ablation import ablate
from asqp.training.studies.folds import cross_validate, plan_folds, split_folds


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
    assert (demo / "installed/asqp/report/page/main.js").exists()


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
    assert skipped == ["convert", "train", "export", "train-classifier"]
    assert list(tmp_path.glob("packages/asqp_ate/*+other-*.whl"))


def test_export_fails_when_it_costs_too_much(demo, tmp_path):
    model, dev = demo / "training/asqp_ate/torch/model-last", demo / "corpus/asqp_ate/dev.spacy"
    with pytest.raises(InputError, match="Export costs"):
        export(model, str(dev), tmp_path / "out", max_loss=-1)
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


def test_augmentation_keeps_spans_on_their_words(written):
    def words(doc):
        return [(q.aspect.text.upper(), q.opinion.text.upper(), q.topic) for q in doc._.quads]

    annotations.install_extensions()
    nlp, noise = corpus.blank("pt"), make_noise(0, 0, 1, 1)
    for review in written[::40]:
        reference = annotations.annotate(nlp.make_doc(review.text), review)
        (noisy,) = noise(nlp, corpus.to_example(reference))
        assert noisy.predicted._.box == review.box
        assert [[x.replace(" ", "") for x in q] for q in words(noisy.reference)] == [
            [x.replace(" ", "") for x in q] for q in words(reference)
        ]


def test_the_readers_take_each_others_augmenters(sample, tmp_path):
    corpus.write_reviews(sample[:3], tmp_path / "c.spacy", "pt")
    nlp, lower = corpus.blank("pt"), create_lower_casing_augmenter(1)
    ours = corpus.make_corpus(str(tmp_path / "c.spacy"), lower)(nlp)
    for example, review in zip(ours, sample, strict=False):
        assert example.text == review.text.lower()
        assert annotations.quad_records(example.reference) == review.quads
    theirs = Corpus(tmp_path / "c.spacy", augmenter=make_noise(0, 0, 0, 1))(nlp)
    assert [example.text for example in theirs] == [r.text.upper() for r in sample[:3]]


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
        fold = next(plan_folds(root / "configs/joint.cfg", sample, tmp_path, overrides, 2, "pt"))
        fold.train()
        return (fold.folder / "train.spacy").stat().st_mtime_ns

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
