import pytest
from hypothesis import given
from hypothesis import strategies as st

from asqp.training.corpus import blank

NLP = blank("pt")


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("bom.quarto", "bom . quarto"),
        ("bom!Quarto", "bom ! Quarto"),
        ("limpo!!!o", "limpo !!! o"),
        ("quarto(limpo)", "quarto ( limpo )"),
        ("nota:10", "nota : 10"),
        ("ótimo😀😀bom", "ótimo 😀 😀 bom"),
        ("top👍🏽🇧🇷", "top 👍🏽 🇧🇷"),
        ("-limpo •barato", "- limpo • barato"),
        ("café-da-manhã wi-fi d'água", "café-da-manhã wi-fi d'água"),
        ("R$100,50 às 14:30", "R$ 100,50 às 14:30"),
        ("p/dormir c/ Sr. Lima", "p/ dormir c/ Sr. Lima"),
        ("custo/benefício", "custo / benefício"),
        ("bom:) ruim:(", "bom :) ruim :("),
        ("contras:(nenhum)", "contras : ( nenhum )"),
        ("veja www.example.com/a.", "veja www.example.com/a ."),
        ("cafe\u0301 bom", "cafe\u0301 bom"),
    ],
)
def test_splits(text, tokens):
    assert [token.text for token in NLP(text)] == tokens.split()


@given(st.text())
def test_any_text_is_kept(text):
    assert NLP(text).text == text
