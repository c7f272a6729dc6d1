"""The compact model's steps, on a tiny SentencePiece encoder and a few model-written texts."""

from itertools import islice

import numpy as np
import pandas as pd
import pytest
import spacy
import srsly
import torch
from spacy.cli.train import train
from tokenizers import SentencePieceUnigramTokenizer, Tokenizer
from tokenizers.processors import TemplateProcessing
from transformers import AutoModel, AutoTokenizer, BertConfig, BertModel, PreTrainedTokenizerFast

from asqp import scoring
from asqp.errors import InputError
from asqp.scoring import evaluation
from asqp.training import corpus
from asqp.training.distil import pool as pooling
from asqp.training.distil.learning import distil
from asqp.training.distil.pruning import prune
from asqp.training.distil.teacher import teach
from asqp.training.distil.variations import Variations
from asqp.training.distil.vocabulary import fit_vocabulary
from asqp.training.encoder.export import export


@pytest.fixture(scope="module")
def reviews(written, sample):
    return [r for r in written if "pt" in r.groups and len(r.text) < 45][::8][:60] + sample[:10]


@pytest.fixture(scope="module")
def folder(tmp_path_factory, reviews, root):
    folder = tmp_path_factory.mktemp("distil")
    pieces, markers = SentencePieceUnigramTokenizer(), ["<s>", "<pad>", "</s>", "<unk>"]
    texts = [review.text.lower() for review in reviews] + ["+ -"]
    pieces.train_from_iterator(texts, 400, False, markers, unk_token="<unk>")
    tokenizer = Tokenizer.from_str(pieces.to_str())
    ends = [("<s>", 0), ("</s>", 2)]
    tokenizer.post_processor = TemplateProcessing("<s> $A </s>", special_tokens=ends)
    names = dict(zip(["bos_token", "pad_token", "eos_token", "unk_token"], markers, strict=True))
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **names).save_pretrained(folder / "tiny")
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "num_attention_heads": 4, "intermediate_size": 128}
    model = BertModel(BertConfig(vocab_size=400, num_hidden_layers=2, pad_token_id=1, **sizes))
    model.get_input_embeddings().weight.data *= 10
    model.save_pretrained(folder / "tiny")

    rows = [("1", "Só no treino."), ("1", "Sem estacionamento!"), ("4", "Só no teste.")]
    table = pd.DataFrame(rows, columns=["estabelecimento_id", "conteudo"])
    table["estabelecimento_id"] = table["estabelecimento_id"].map(
        {"1": place("train"), "4": place("test")}
    )
    for name in ("minas", "booking", "elche"):
        (folder / name).mkdir()
        table.assign(estabelecimento="Sol", nota="2", titulo="").to_csv(
            folder / name / "hoteis.csv"
        )
    corpus.write_reviews(reviews, folder / "gold.spacy", "pt")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pooling, "_COMMON", {"pt": 50})
        held_out = root / "tests/data/sentences.tsv"
        pooling.build_pool(
            folder, str(folder / "gold.spacy"), str(folder / "tiny"), held_out, folder / "pool.gz"
        )
    fit_vocabulary(str(folder / "tiny"), folder / "pool.gz", folder / "words", 40)
    return folder


def place(split):
    return next(str(i) for i in range(100) if corpus.split_of(str(i)) == split)


def test_the_pool_has_no_test_place_or_sentence(folder):
    texts = [" ".join(text["words"]) for text in srsly.read_gzip_json(folder / "pool.gz")["texts"]]
    assert "só no treino ." in texts
    assert not {"só no teste .", "sem estacionamento !"} & set(texts)


def test_variations_are_new_and_follow_their_seed(folder):
    pool = srsly.read_gzip_json(folder / "pool.gz")
    first, again, other = (list(islice(Variations(pool, seed), 200)) for seed in (1, 1, 2))
    assert first == again != other and all(words for words, _ in first)
    real = [text["words"] for text in pool["texts"]]
    assert 20 < sum(words in real for words, _ in first) < 130


def test_whole_words_make_fewer_pieces(folder, reviews):
    texts = [review.text.lower() for review in reviews]
    before, after = (AutoTokenizer.from_pretrained(folder / x)(texts) for x in ("tiny", "words"))
    assert sum(map(len, after.input_ids)) < 0.95 * sum(map(len, before.input_ids))


def test_pruning_drops_the_units_that_do_nothing(folder, tmp_path):
    model = AutoModel.from_pretrained(folder / "words")
    for layer in model.encoder.layer:
        layer.intermediate.dense.weight.data[::2] = 0  # Constant, so their bias can stand for them.
        layer.intermediate.dense.bias.data[::2] = 1
    model.save_pretrained(tmp_path / "whole")
    AutoTokenizer.from_pretrained(folder / "words").save_pretrained(tmp_path / "whole")
    prune(str(tmp_path / "whole"), folder / "pool.gz", tmp_path / "cut", 2, 64, 64)
    small, ids = AutoModel.from_pretrained(tmp_path / "cut"), torch.arange(20)[None]
    assert small.config.intermediate_size == 64
    assert np.allclose(small(ids)[0].detach(), model(ids)[0].detach(), atol=1e-4)
    with pytest.raises(InputError, match="whole heads of 16"):
        prune(str(tmp_path / "whole"), folder / "pool.gz", tmp_path / "cut", 2, 40, 64)


def test_a_pruned_student_learns_both_schemes_from_lessons(folder, root, reviews):
    gold, pool = str(folder / "gold.spacy"), folder / "pool.gz"
    settings = {"paths.train": gold, "paths.dev": gold, "components.encoder.model.rate_factor": 2}
    own = {"paths.encoder": str(folder / "words"), "training.max_steps": 200}
    own |= {"components.encoder.model.train_embeddings": True, "training.before_update.share": 0}
    train(root / "configs/joint.cfg", folder / "teacher", overrides=settings | own)
    prune(str(folder / "words"), pool, folder / "student", 2, 48, 96)
    teach(folder / "teacher/model-last", pool, folder / "student", folder / "lessons/1", 60, 400)
    own = {"paths.encoder": folder / "student", "training.max_steps": 400}
    own |= {"training.optimizer.learn_rate.initial_rate": 0.004}
    overrides = [f"--{key}={value}" for key, value in (settings | own).items()]
    distil(root / "configs/compact.cfg", folder / "lessons", folder / "torch", overrides, 2, 400)
    export(folder / "torch", gold, folder / "onnx", max_loss=0.1)
    student = spacy.load(folder / "onnx")
    scores = scoring.headline(reviews, evaluation.predict(student, reviews))
    assert scores["topic_f"] > 0.4 and scores["asqp_f"] > 0.4
    assert student.meta["languages"] == ["pt"]  # Dev had no other.
