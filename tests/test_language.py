import pytest

from asqp.language import is_foreign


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
