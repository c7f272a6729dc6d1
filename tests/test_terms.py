import pytest

from asqp.annotations import get_term
from asqp.training.corpus import blank

NLP = blank("pt")
NLP.add_pipe("asqp_normalizer")


@pytest.mark.parametrize(
    ("term", "variants"),
    [
        ("quarto", ["Quarto", "quartos", "QUARTO"]),
        ("café da manhã", ["cafe da manha", "café-da-manhã", "Cafés da Manhã", "CAFE-DA-MANHA"]),
        ("instalação", ["instalacoes", "Instalações"]),
        ("hotel", ["hotéis", "hoteis"]),
        ("elevador", ["elevadores"]),
        ("lençol", ["lençóis"]),
        ("garçom", ["garçons"]),
        ("wi-fi", ["wifi", "Wi Fi", "WI-FI"]),
        ("sala de jogos", ["salas de jogos"]),
        ("pequeno-almoço", ["pequeno almoço", "pequenos-almoços"]),
        ("ônibus", ["onibus"]),
        ("custo-benefício", ["custo beneficio", "Custo-Beneficio"]),
    ],
)
def test_variants_share_a_term(term, variants):
    assert {get_term(NLP(text)[:]) for text in variants} == {term}
