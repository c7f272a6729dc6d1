import pytest

from asqp.tables.summary import Summary


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("O quarto não era limpo.", "não era limpo"),
        ("O quarto nunca estava limpo.", "nunca estava limpo"),
        ("O quarto está longe de ser limpo.", "longe de ser limpo"),
        ("Não achei o quarto muito limpo.", "não achei o quarto muito limpo"),
        ("O quarto podia ser um pouco mais limpo.", "podia ser um pouco mais limpo"),
    ],
)
def test_a_complaint_is_quoted_with_its_negation(analyze, text, quoted):
    summary = Summary()
    summary.add(analyze("--text", text))
    assert summary.usual_opinions("quarto", "NEG", 3) == [(quoted, 1)]


def test_a_missing_nuisance_is_quoted_whole(analyze):
    summary = Summary()
    summary.add(analyze("--text", "Quarto sem barulho."))
    assert summary.usual_opinions("quarto", "POS", 3) == [("sem barulho", 1)]


def test_praise_is_quoted_with_its_negation(analyze):
    summary = Summary()
    summary.add(analyze("--text", "O quarto não é ruim. A cama é sem dúvida ótima."))
    assert summary.usual_opinions("quarto", "POS", 3) == [("não é ruim", 1)]
    assert summary.usual_opinions("cama", "POS", 3) == [("ótima", 1)]
