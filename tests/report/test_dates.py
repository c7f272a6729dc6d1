import pytest

from asqp.report.dates import day_order, month_of
from asqp.report.trend import trend
from asqp.report.words import Words
from asqp.tables.summary import Tally


@pytest.mark.parametrize(
    "text",
    [
        "24 de abril, 2025",
        "Avaliado em: 24 de Abril de 2025",
        "24/04/2025",
        "24.4.25 10:30",
        "2025-04-24T10:00:00Z",
        "20250424",
        "04/2025",
        "April 24, 2025",
        "24-abr-25",
        "abr. de 2025",
        "martes, 22 de abril de 2025",
        "45771",
    ],
)
def test_spellings(text):
    assert month_of(text, "dmy") == (2025, 4)


@pytest.mark.parametrize("text", ["", "ontem", "31/31/2025", "5"])
def test_not_dates(text):
    assert month_of(text, "dmy") is None


def test_the_column_settles_the_order():
    assert day_order(["01/02/2025", "24/02/2025"]) == "dmy"
    assert day_order(["01/02/2025", "02/24/2025"]) == "mdy"
    assert day_order(["01/02/2025"]) is day_order(["24/02/2025", "02/24/2025"]) is None


def test_ambiguous_dates_are_not_guessed():
    dates = {"01/02/2025": Tally(POS=1), "01/04/2025": Tally(NEG=1), "ontem": Tally(NEG=2)}
    unsure = trend(dates, None, Words("en"))
    assert not unsure.periods and "--date-order" in unsure.note
    told = trend(dates, "dmy", Words("en"))
    assert told.periods == [("Feb 2025", {"POS": 1}), ("Mar 2025", {}), ("Apr 2025", {"NEG": 1})]
    assert "“ontem”): 2" in told.note
