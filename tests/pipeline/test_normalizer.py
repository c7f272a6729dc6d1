import pytest

from asqp.training.corpus import blank


def norms(text, lang="pt", **config):
    nlp = blank(lang)
    nlp.add_pipe("asqp_normalizer", config=config)
    doc = nlp(text)
    assert doc.text == text
    return " ".join(token.norm_ for token in doc)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("péssimooo legalzz muitoo caaaarrrro", "péssimo legal muito carro"),
        ("qnd tb mto vc p/ mtooo", "quando também muito você para muito"),
        ("nao facil localizacao localizaçao", "não fácil localização localização"),
        ("eleicao musculo farmacia limpissimo", "eleição músculo farmácia limpíssimo"),
        ("HOTEL OTIMO", "hotel ótimo"),
        ("cafe\u0301", "café"),
        ("cafe da manha", "café da manhã"),
        ("da\xa0manha", "da \xa0 manhã"),
        (":-))) =D :(( !!!!", ":) :) :( !"),
    ],
)
def test_corrections(text, expected):
    assert norms(text) == expected


def test_correct_and_ambiguous_words_stay():
    text = "qto esta pais avo publico duvida manha secretaria voo pizza coffee anna xviii pra"
    assert norms(text) == text


def test_own_entries_win():
    assert norms("QTO mto", entries={"qto": "quarto", "Mto": "moto"}) == "quarto moto"


def test_other_languages_are_only_lower_cased():
    assert norms("Q Area", "es") == "q area"
