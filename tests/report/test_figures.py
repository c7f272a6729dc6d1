from datetime import date
from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asqp.report import figures
from asqp.report.summary import COMPLAINT, PRAISE


def test_a_review_counts_once_and_a_repeat_not_at_all(found, record):
    twice = record(
        "cama|dura|bed|NEG", "colchão|velho|bed|Negative", "cama|grande|bed|POS", rating=4
    )
    left_out = [twice | {"repeat": True}, record(status="other_language", rating=1)]
    findings = found([twice, record(rating=10), *left_out])
    assert (findings.total.reviews, findings.total.rating) == (2, 7)
    assert findings.total.saying.tolist() == [[1, 1, 0], [1, 1, 0]]
    assert "1 repeated, 1 in another language" in findings.notes()[-1]


def test_topics_fall_back_to_categories_and_keep_unknown_names(found, record):
    findings = found([record("a|b||NEG", "a|b|wifi|NEG", "a|b|Dog_beach|POS")], "pt")
    assert findings.topics == ["Dog_beach", "Estrutura", "Wi-Fi"]


def test_a_place_is_one_however_it_is_typed(found, record):
    names = [
        "pousada sao joao",
        "Pousada São João",
        "Pousada São João",
        " POUSADA  SÃO JOÃO",
        "Sol",
    ]
    reviews = found([record(place=name) for name in names]).reviews
    assert dict(zip(reviews.places, reviews.by_place().reviews, strict=True)) == {
        "Pousada São João": 4,
        "Sol": 1,
    }


def test_wilsons_interval():
    assert figures.interval(5, 20) == pytest.approx((0.1119, 0.4687), abs=1e-4)


@given(st.data(), st.integers(10, 60), st.integers(10, 600))
def test_a_difference_is_one_that_fishers_test_sees(data, total, other_total):
    count, other = data.draw(st.integers(0, total)), data.draw(st.integers(0, other_total))
    both = count + other
    ways = [comb(total, k) * comb(other_total, both - k) for k in range(min(total, both) + 1)]
    tail = min(sum(ways[count:]), sum(ways[: count + 1])) / sum(ways)
    sign = figures.difference(count, total, other, other_total)
    assert tail < 0.005 if sign else tail > 0.001
    assert sign * (count / total - other / other_total) >= 0


def test_noise_is_seldom_a_difference_and_few_reviews_never_are():
    draws = np.random.default_rng(0).binomial([40, 2000], 0.03, (5000, 2)).tolist()
    assert np.mean([figures.difference(a, 40, b, 2000) != 0 for a, b in draws]) < 0.005
    assert figures.difference(9, 9, 0, 1000) == 0


def test_only_the_planted_change_is_reported(found, planted):
    findings = found(planted(3000))
    months = figures.periods(findings.reviews, 1)
    assert [p.start for p in months if p.partial] == [date(2024, 1, 1), date(2025, 8, 1)]
    assert [(p.start, findings.topics[t], *rest) for p, t, *rest in figures.changes(months)] == [
        (date(2025, 7, 1), "Breakfast", COMPLAINT, "worse"),
        (date(2025, 7, 1), "Breakfast", PRAISE, "worse"),
    ]


def test_a_period_is_compared_with_the_one_just_before(found, record):
    days = ["2024-01-02", "2024-02-10", "2024-02-11", "2024-06-29", None]
    months = figures.periods(found([record(date=day) for day in days]).reviews, 1)
    assert [(p.start.month, p.partial, p.tally.reviews, p.before.reviews) for p in months] == [
        (1, False, 1, 0),
        (2, False, 2, 1),
        (6, False, 1, 0),
    ]
