"""What the committed model makes of everyday sentences."""

import csv
import re
from pathlib import Path

import pytest

with (Path(__file__).parent / "data/sentences.tsv").open(encoding="utf-8") as file:
    SENTENCES = [tuple(row.values()) for row in csv.DictReader(file, delimiter="\t")]

#: The model gives these the opposite polarity, as its card says.
MISREAD = {
    "O serviço deveria ser elogiado.",
    "Não existe vista melhor.",
    "Não há hotel melhor.",
    "Atendimento nota zero.",
    "A comida não poderia ser pior.",
    "A gerente não poderia ser mais antipática.",
}


@pytest.fixture(autouse=True)
def known_faults(request):
    if "text" in request.fixturenames and request.getfixturevalue("text") in MISREAD:
        request.applymarker(pytest.mark.xfail(reason="A known fault of the model.", strict=True))


def quads(nlp, text, box=None):
    doc = nlp.make_doc(text)
    doc._.box = box
    return nlp(doc)._.quads


@pytest.mark.parametrize(("box", "text", "right"), SENTENCES)
def test_sentences(nlp, box, text, right):
    found = quads(nlp, text, box)
    polarities = [quad.polarity for quad in found]
    if pairs := set(re.findall(r"\b(?!no |only )([a-z]+) (POS|NEG)", right)):
        assert {(quad.topic, quad.polarity) for quad in found} == pairs
        assert '"não"' not in right or "não" in found[0].opinion.text
    elif right == "no POS":
        assert "POS" not in polarities
    elif right == "only POS":
        assert set(polarities) == {"POS"}
    else:
        assert polarities == re.findall("POS|NEG", right)


def test_the_sentences_are_not_trained_on(written):
    def letters(text):
        return re.findall(r"\w+", text.lower())

    held_out = [letters(text) for _, text, _ in SENTENCES]
    assert [review.text for review in written if letters(review.text) in held_out] == []


@pytest.mark.parametrize(
    "text",
    [
        "Limpeza irrepreensível.",
        "toalhas impecaveis",
        "Camas confortabilíssimas",
        "Anfitriãs acolhedoras.",
        "Atendimento nota 10",
        "Pequeno almoço excecional!",
        "Preço justo.",
        "O quarto não é só limpo.",
        "Os quartos não são barulhentos.",
        "Não achei o preço caro.",
        "Não existe vista melhor.",
        "Não há hotel melhor.",
        "Quarto sem barulho.",
        "Não se ouve qualquer ruído.",
        "O serviço não deixa nada a desejar.",
        "Excedeu as nossas expetativas.",
        "A estadia não podia ter sido melhor.",
        "A dona não poderia ser mais simpática.",
        "Nem preciso dizer que a vista é linda.",
    ],
)
def test_praise(nlp, text):
    assert {quad.polarity for quad in quads(nlp, text)} == {"POS"}


@pytest.mark.parametrize(
    "text",
    [
        "Preço astronómico.",
        "Comida má.",
        "Atendimento nota zero.",
        "A cama não era confortável.",
        "Não achei a cama confortável.",
        "Nem o quarto nem o banheiro estavam limpos.",
        "O quarto não era lá muito limpo.",
        "A cama está longe de ser confortável.",
        "Não consideramos o quarto do hotel limpo.",
        "O quarto podia ser um pouco maior.",
        "O colchão poderia ser melhor.",
        "A piscina precisava de ser mais limpa.",
        "O café deveria ter mais opções.",
        "A comida não poderia ser pior.",
        "A gerente não poderia ser mais antipática.",
    ],
)
def test_complaints(nlp, text):
    assert {quad.polarity for quad in quads(nlp, text)} == {"NEG"}


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("pt", "Os funcionários foram simpáticos, mas o quarto estava sujo."),
        ("en", "The staff were friendly, but the room was dirty."),
        ("es", "El personal fue amable, pero la habitación estaba sucia."),
        ("fr", "Le personnel était aimable, mais la chambre était sale."),
        ("de", "Das Personal war freundlich, aber das Zimmer war schmutzig."),
        ("it", "Il personale era gentile, ma la camera era sporca."),
    ],
)
def test_six_languages(nlp, language, text):
    doc = nlp(text)
    assert doc._.language == language and language in nlp.meta["languages"]
    found = [(quad.topic, quad.polarity) for quad in doc._.quads]
    assert found == [("staff", "POS"), ("cleanliness", "NEG")]
    assert doc._.labels["type"] == "hotel"


@pytest.mark.parametrize(("box", "polarity"), [("liked", "POS"), ("disliked", "NEG")])
def test_a_bare_mention_takes_its_boxs_polarity(nlp, box, polarity):
    (quad,) = quads(nlp, "O pequeno-almoço", box)
    assert (quad.aspect.text, quad.opinion.text) == ("pequeno-almoço", "")
    assert (quad.topic, quad.polarity) == ("breakfast", polarity)


def test_words_win_over_the_box(nlp):
    assert [q.polarity for q in quads(nlp, "Nada, foi tudo perfeito!", "disliked")] == ["POS"]


@pytest.mark.parametrize("text", [".", "123", "Chegámos na terça-feira."])
def test_no_rating_without_ground(nlp, text):
    assert nlp(text)._.labels["rating"] is None


def test_no_type_without_ground(nlp):
    assert nlp(".")._.labels == {"rating": None, "type": None}
    assert nlp("Gostei muito.")._.labels["type"] is None
