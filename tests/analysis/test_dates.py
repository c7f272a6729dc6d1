import pytest

from asqp.analysis.dates import day_of, day_or_month_first, day_order


@pytest.mark.parametrize(
    "text",
    [
        "24 de abril, 2025",
        "Avaliado em: 24 de Abril de 2025",
        "quinta-feira, 24 de abril de 2025 às 10h30",
        "martes, 24 de abril de 2025",
        "24. April 2025",
        "24/04/2025",
        "04/24/2025 1:05 PM",
        "24.4.25 10:30",
        "2025-04-24T23:00:00-03:00",
        "20250424",
        "April 24th, 2025",
        "Thu Apr 24 10:00:00 +0000 2025",
        "24-abr-25",
        "45771",
        1745500000,
        1745500000123.0,
    ],
)
def test_days(text):
    assert day_of(text) == "2025-04-24"


@pytest.mark.parametrize("text", ["09/2025", "set. de 2025", "set/25", "2025-09", "1º set 2025"])
def test_a_month_is_its_first_day(text):
    assert day_of(text) == "2025-09-01"


@pytest.mark.parametrize(
    "text", [None, "", "ontem", "há 2 meses", "Oct 28", "31/31/2025", "5", "2025", "01/02/2025"]
)
def test_no_day_is_guessed(text):
    assert day_of(text) is None


def test_the_column_settles_the_order():
    def order(*dates):
        return day_order(set(map(day_or_month_first, dates)))

    assert day_of("01/02/2025", order("01/02/2025", "24/02/2025")) == "2025-02-01"
    assert day_of("01/02/2025", order("01/02/2025", "02/24/2025")) == "2025-01-02"
    assert order("01/02/2025") is order("01/02/2025", "24/02/2025", "02/24/2025") is None
