import json
from dataclasses import replace
from itertools import product

import pytest
import spacy

from asqp import annotations
from asqp.adapting import commands
from asqp.adapting.choosing import candidates, choose
from asqp.adapting.corrections import Corrections
from asqp.adapting.heads import Heads
from asqp.adapting.learning import learn
from asqp.analysis.record import Part
from asqp.corpora.placing import Placer
from asqp.schema import COMPLETE, SHARED_TASK, TOPICS, QuadRecord, Review, pair_offsets

MODEL = "pt_asqp_ate"
FRAMES = [
    ("O hotel aceita {}.", "aceita", "POS"),
    ("Receberam bem nosso {} e deram água.", "Receberam bem", "POS"),
    ("Levamos o {}, que foi bem tratado.", "bem tratado", "POS"),
    ("Infelizmente não aceitam {}.", "não aceitam", "NEG"),
    ("Proibiram a entrada do {} na pousada.", "Proibiram", "NEG"),
]
UNSEEN = ["A pousada aceita cachorros.", "Uma pena, não aceitam gato.", "Aceitam furão."]


def pets():
    for (frame, opinion, polarity), pet in product(FRAMES, ["cachorro", "cachorrinho", "gato"]):
        text = frame.format(pet)
        spans = pair_offsets(*Placer(text).place(pet, opinion))
        yield Review("", text, [QuadRecord(*spans, "others", polarity, 1, "Animais")])


@pytest.fixture(scope="module")
def heads():
    return Heads(spacy.load(MODEL))


@pytest.fixture(scope="module")
def adapted(heads, written, checked_sheet, tmp_path_factory):
    """The model's folder, and the command's messages."""
    folder = tmp_path_factory.mktemp("adapted")
    others = heads.predict(heads.encode([*written[::80], Review("", "A Zuleika foi gentil.")]))
    sheet = checked_sheet(folder / "s.xlsx", [*pets(), *others])
    said = []
    commands.adapt([sheet], folder / "model", MODEL, ["animais=Furão"], said.append)
    return folder / "model", "\n".join(said)


def quads(nlp, texts, scheme=COMPLETE):
    docs = (annotations.prepare(nlp.make_doc(text), None, scheme) for text in texts)
    return [annotations.quad_records(doc) for doc in nlp.pipe(docs)]


def test_a_new_topic_is_learnt_and_the_rest_stays(adapted, heads, written):
    folder, said = adapted
    (scores,) = (line.split()[2:] for line in said.splitlines() if line.startswith("topic Animais"))
    assert float(scores[0]) == 0 and float(scores[1]) > 0.5 and "no better" not in said
    assert "is found near: cachorr…, furao…, gato." in said
    nlp = spacy.load(folder)
    found = [[q.polarity for q in own if q.topic == "Animais"][:1] for own in quads(nlp, UNSEEN)]
    assert found == [["POS"], ["NEG"], ["POS"]]
    texts = [r.text for r in written[1::20] if "cachorr" not in r.text and "gato" not in r.text]
    before, after = ([[q[:4] for q in x] for x in quads(n, texts)] for n in (heads.nlp, nlp))
    assert before == after
    assert quads(nlp, UNSEEN, SHARED_TASK) == quads(heads.nlp, UNSEEN, SHARED_TASK)
    assert nlp(texts[0])._.labels == heads.nlp(texts[0])._.labels
    assert [nlp.meta[k] for k in ("name", "license")] == [
        heads.nlp.meta[k] for k in ("name", "license")
    ]
    assert not nlp("")._.quads


def test_the_folder_keeps_no_word_of_the_reviews(adapted):
    strings = json.loads((adapted[0] / "vocab/strings.json").read_bytes())
    assert strings and not {"Zuleika", "zuleika", "Proibiram"} & set(strings)


def test_the_report_and_the_next_sheet_show_the_new_topic(adapted, asqp, tmp_path, capsys):
    source, model = tmp_path / "r.txt", ("--model", adapted[0])
    source.write_text("\n".join(UNSEEN), encoding="utf-8")
    assert asqp("analyze", source, "-o", tmp_path / "r.html", *model) == 0
    assert "Animais" in "".join(capsys.readouterr())
    assert asqp("label", source, "-o", tmp_path / "s.xlsx", *model) == 0
    assert asqp("adapt", tmp_path / "s.xlsx", "-o", tmp_path / "m", *model) == (
        "Error: Mark at least 10 texts as checked, in the sheet's second column."
    )


def test_an_old_topic_is_corrected(written):
    heads = Heads(spacy.load(MODEL))
    about_beds = [r for r in written if any(quad.topic == "bed" for quad in r.quads)]
    docs = heads.encode([*about_beds[:40], *written[::40]])
    found = heads.predict(docs)

    def moved(review):
        own = [q._replace(topic="room") if q.topic == "bed" else q for q in review.quads]
        return replace(review, quads=own)

    def beds(reviews):
        return sum(quad.topic == "bed" for review in reviews for quad in review.quads)

    learn(heads, list(map(moved, found[::2])), docs[::2], {})
    assert beds(heads.predict(docs[1::2])) < beds(found[1::2]) / 2


def test_a_sheet_that_teaches_nothing_is_said_to(heads, written, checked_sheet, tmp_path):
    sheet = checked_sheet(tmp_path / "s.xlsx", heads.predict(heads.encode(written[:15])))
    said = []
    commands.adapt([sheet], tmp_path / "model", MODEL, (), said.append)
    assert any("no better" in line for line in said)


def test_nothing_is_learnt_from_a_faulty_sheet_or_overwritten(
    asqp, checked_sheet, tmp_path, sample_csv, capsys
):
    sheet = checked_sheet(tmp_path / "s.xlsx", list(pets()), lambda s: s.cell(3, 5, "papagaio"))
    assert "Rows to fix: 1" in asqp("adapt", sheet, "-o", tmp_path / "model", "--model", MODEL)
    assert "row 3: 'papagaio' is not in the text" in capsys.readouterr().out
    assert "never overwritten" in asqp("adapt", sheet, "-o", tmp_path)
    assert "may hold corrections" in asqp("label", sample_csv, "-o", sheet)
    assert list(tmp_path.iterdir()) == [sheet]


def test_doubtful_and_unlike_reviews_come_first(heads, written):
    reviews = written[::10]
    doubts = {r.text: links.doubt() for r, links in heads.read(heads.encode(reviews))}
    chosen = choose(heads, [reviews], 20)
    assert sum(doubts[r.text] for r in chosen) / 20 > 1.5 * sum(doubts.values()) / len(doubts)
    copies = [replace(chosen[0], text=chosen[0].text + "!" * n) for n in range(1, 10)]
    again = choose(heads, [[*reviews, *copies]], 20)
    assert sum(review.text.startswith(chosen[0].text) for review in again) == 1


def test_a_sample_does_not_depend_on_the_order_of_the_rows(written):
    parts = [Part("text", review.text) for review in written]
    (sample,) = candidates(parts, 2)
    assert len(sample) == 30 and [sample] == candidates(parts[::-1] * 2, 2)


def test_label_finds_the_asked_words_and_skips_earlier_sheets(asqp, tmp_path, written):
    texts = [review.text for review in written[::10] if "\n" not in review.text]
    rare = [
        "Não há pão sem GLUTEN no café.",
        "Adorei o bolo sem glúten.",
        "これは日本語の文です。gluten",
    ]
    source = tmp_path / "r.jsonl"
    lines = (json.dumps({"a": text, "b": "Outro texto qualquer aqui."}) for text in texts + rare)
    source.write_text("\n".join(lines))

    def label(name, *options):
        common = "--count", 6, "--text-column", "a", "--containing", "glúten", "--model", MODEL
        assert asqp("label", source, "-o", tmp_path / name, *common, *options) == 0
        corrections = Corrections(TOPICS)
        corrections.read(tmp_path / name)
        return corrections.texts

    first = label("1.xlsx")
    second = label("2.xlsx", "--skip", tmp_path / "1.xlsx")
    assert len(first) == len(second) == 6 and not first & second
    assert first & set(rare) == set(rare[:2])
