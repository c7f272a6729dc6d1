import pytest
from hypothesis import given
from hypothesis import strategies as st

from asqp.language.polarity import settle


def polarity(text):
    """Of the word that is marked with a star."""
    words = text.split(" ")
    (last,) = (i for i, word in enumerate(words) if word.startswith("*"))
    return settle([word.lstrip("*") for word in words], last)


@pytest.mark.parametrize(
    "text",
    [
        "limpeza *irrepreensível",
        "toalhas *impecaveis",
        "camas *confortabilíssimas",
        "funcionários *gentis",
        "anfitriãs *acolhedoras",
        "camas *boas",
        "atendimento nota *10",
        "extremamente *arejado",
        "não tem piscina . quarto *arejado",
        "não tem piscina mas o quarto é *arejado",
        "quarto *arejado , não tem piscina",
        "sem dúvida *excecional",
        "não só *limpo",
        "o quarto não é *ruim",
        "não achei o preço *caro",
        "não existe vista *melhor",
        "não *há vista melhor",
        "quarto sem *barulho",
        "não se ouve qualquer *ruído",
        "não deixa nada a *desejar",
        "excedeu as nossas *expetativas",
        "não podia ter sido *melhor",
        "não poderia ser mais *simpática",
    ],
)
def test_praise(text):
    assert polarity(text) == "POS"


@pytest.mark.parametrize(
    "text",
    [
        "preço *astronómico",
        "preços *astronômicos",
        "comida *má",
        "atendimento *nota zero",
        "não são nada de *extraordinário",
        "não era   lá muito *limpo",
        "longe de ser *confortável",
        "não consideramos o quarto do hotel *limpo",
        "podia ser um pouco *maior",
        "precisava de ser mais *limpa",
        "deveria ter mais *opções",
        "não poderia ser *pior",
        "não poderia ser mais *antipática",
    ],
)
def test_complaints(text):
    assert polarity(text) == "NEG"


@pytest.mark.parametrize(
    "text",
    [
        "quarto *grande",
        "feito com *carinho",
        "há hotéis *melhores",
        "poderia ser *pior",
        "tudo como deveria ser *limpo",
        "podia estar cheio que o atendimento era *ótimo",
        "não era limpo , *confortável ou bonito",
        "o quarto não era\n *limpo",
        "o quarto não era \n *limpo",
        "de *limpo não tem nada",
        "*limpo ? nunca",
        'quarto " *limpo "',
        "esperava um quarto sem *barulho",
        "não superou as *expectativas",
        "sem barulho e *pequeno",
        "não tem a *melhor vista",
        "o quarto n é *limpo",
        "raramente *limpo",
        "demasiado *luminoso",
        "já foi *bom",
        "se fosse *limpo",
        "esperava um quarto *limpo",
        "não que não é *bom",
        "não tem quarto *limpo",
    ],
)
def test_doubtful_cases_are_left_to_the_model(text):
    assert polarity(text) is None


@given(st.lists(st.text(max_size=5) | st.sampled_from(["não", "é", "podia", "ser", "bom"])))
def test_an_earlier_sentence_changes_nothing(words):
    assert settle([*words, ".", "quarto", "sujo"], len(words) + 2) == "NEG"
