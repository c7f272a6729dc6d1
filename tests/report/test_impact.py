import numpy as np
import pytest


def penalties(findings, place=None):
    number = place and findings.reviews.places.index(place)
    return {
        topic: (points, error)
        for topic, points, error in zip(
            findings.reviews.topics, *findings.penalties[number], strict=True
        )
    }


def order(findings):
    return [findings.reviews.topics[row.topic] for row in findings.priorities()]


def test_planted_effects_are_found(found, planted, effects):
    findings = found(planted(3000))
    for topic, effect in effects.items():
        assert penalties(findings)[topic][0] == pytest.approx(effect, abs=0.2), topic
    # The commonest complaints are breakfast and wifi, and wifi's come from the worst-rated place.
    assert order(findings) == ["cleanliness", "staff", "breakfast", "noise", "wifi"]
    first, last = findings.priorities()[0], findings.priorities()[-1]
    assert abs(first.cost - 0.12 * 2.0) < first.margin < 0.05
    assert abs(last.cost) < last.margin


def test_the_intervals_cover_the_truth(found, planted, effects):
    misses = [
        abs(points - effects[topic]) > 1.96 * error
        for seed in range(30)
        for topic, (points, error) in penalties(found(planted(250, seed))).items()
        if topic in effects
    ]
    assert np.mean(misses) < 0.1


def test_a_place_has_penalties_of_its_own(found, planted):
    records = planted(3000)
    for record in records:
        if record["place"] == "Casa Azul" and "instável" in record["text"]:
            record["rating"] -= 2
    findings = found(records)
    assert penalties(findings, "Casa Azul")["wifi"][0] == pytest.approx(2, abs=0.5)
    assert penalties(findings, "Pousada Sol")["wifi"][0] == pytest.approx(0, abs=0.2)


def test_ratings_on_two_scales_are_brought_to_the_commoner(found, planted):
    records = planted(900)
    before = found(records)
    for record in records[::3]:
        record |= {"rating": record["rating"] / 2, "rating_scale": 5}
    after = found(records)
    assert after.total.rating == pytest.approx(before.total.rating)
    assert after.penalties[None].points == pytest.approx(before.penalties[None].points, abs=0.05)
    assert "scale of 10" in after.notes()[-1]


def test_places_with_a_review_each_still_give_a_ranking(found, planted):
    records = [record | {"place": record["id"]} for record in planted(600)]
    assert order(found(records))[0] == "cleanliness"


@pytest.mark.parametrize(
    ("rating_of", "reason"),
    [
        (lambda row: None, "have no ratings"),
        (lambda row: row % 10 if row < 50 else None, "Fewer than 50 ratings"),
        (lambda row: 10, "do not vary"),
    ],
)
def test_without_ratings_to_go_by_the_ranking_is_by_share(found, planted, rating_of, reason):
    findings = found([r | {"rating": rating_of(r["row"])} for r in planted(400)])
    assert reason in findings.basis()
    assert set(order(findings)[:2]) == {"breakfast", "wifi"}
    assert {row.cost for row in findings.priorities()} == {None}
