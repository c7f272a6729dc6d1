from asqp.tables.summary import Summary


def test_a_complaint_is_quoted_with_its_negation(analyze):
    summary = Summary()
    summary.add(analyze("--text", "O quarto não era limpo."))
    assert summary.usual_opinions("quarto", "NEG", 3) == [("não era limpo", 1)]


def test_praise_is_quoted_with_its_negation(analyze):
    summary = Summary()
    summary.add(analyze("--text", "O quarto não é ruim. A cama é sem dúvida ótima."))
    assert summary.usual_opinions("quarto", "POS", 3) == [("não é ruim", 1)]
    assert summary.usual_opinions("cama", "POS", 3) == [("ótima", 1)]
