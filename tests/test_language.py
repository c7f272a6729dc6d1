import pytest

from asqp.corpora.sources import LANGUAGES
from asqp.language import detect, is_foreign


@pytest.mark.parametrize(
    "text",
    [
        "The room was clean and the staff friendly.",
        "La habitación era muy limpia y el personal amable.",
        "Chambre propre, personnel très aimable",
        "Das Frühstück war sehr gut",
        "Camera pulita e colazione ottima",
        "Очень хороший отель",
        "Nothing",
    ],
)
def test_foreign(text):
    assert is_foreign(text, "pt")


def test_portuguese_is_kept(sample):
    texts = [review.text for review in sample] + ["Nada", "Hotel", "Staff", "Wi-fi top", "😀", "10"]
    assert [text for text in texts if is_foreign(text, "pt")] == []


def test_the_language_is_the_models():
    assert not is_foreign("La habitación era muy limpia y el personal amable.", "es")
    assert is_foreign("The room was clean and the staff friendly.", "es")


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Day use caro", True),
        ("Room service lento", True),
        ("Pousada orrivel.", True),
        ("\ud83d ok", True),
        ("De kamer was schoon en het personeel erg vriendelijk.", False),
        ("Pokój był czysty, a śniadanie bardzo dobre.", False),
        ("早餐品种比较丰富", False),
    ],
)
def test_in_doubt_a_text_is_read(text, read):
    assert (detect(text, LANGUAGES) in LANGUAGES) == read


@pytest.mark.parametrize("text", ["Limpeza", "As piscinas", "Conforto", "nada a apontar"])
def test_short_portuguese(text):
    assert detect(text, LANGUAGES) == "pt"
