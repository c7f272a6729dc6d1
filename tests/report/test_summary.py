from asqp.report.summary import Summary


def test_a_complaint_is_quoted_with_its_negation(analyze):
    summary = Summary()
    summary.add(analyze("--text", "O quarto não era limpo."))
    assert summary.usual_opinions("quarto", "NEG", 3) == [("não era limpo", 1)]
