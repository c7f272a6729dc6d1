import pytest

from asqp.language.variants import aspect_key, phrase_key


def keys(key, variants):
    return [key(*(text.split(":") + ["pt"])[:2]) for text in variants.split(", ")]


@pytest.mark.parametrize(
    "variants",
    [
        "wc, casa de banho, Casas de banho, banheiro, bathrooms:en, salle de bains:fr, Bad:de",
        "pequeno-almoço, cafe da manha, breakfast, petit-déjeuner:fr, desayunos:es",
        "funcionárias, equipa, staff:en",
        "curtain:en, Curtains:en",
        "torneira, torneiras",
        "localização, l'emplacement:fr, l’ emplacement, Location",
    ],
)
def test_aspects_that_are_one(variants):
    assert len(set(keys(aspect_key, variants))) == 1


@pytest.mark.parametrize(
    "variants",
    [
        "pequeno, pequenos, Pequena, pequenaaas, small:en, petites:fr, kleines:de",
        "horrível, horríveis, horrivel",
        "bom, boa, bons, boas",
        "não funcionava, nao funciona, não funcionavam",
        "mal cuidado, mal cuidadas",
    ],
)
def test_phrases_that_are_one(variants):
    assert len(set(keys(phrase_key, variants))) == 1


@pytest.mark.parametrize(
    ("key", "variants"),
    [
        (aspect_key, "bolo, bola, prato, prata, banheiro, banheira, porta, porto, café, "),
        (phrase_key, "limpo, não limpo, pouco limpo, sujo, 😀, 😡, ..., "),
    ],
)
def test_different_words_stay_apart(key, variants):
    assert len(set(keys(key, variants))) == len(variants.split(", "))
