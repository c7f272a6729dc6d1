import pytest
from sklearn.metrics import f1_score

from asqp import scoring
from asqp.schema import QuadRecord, Review
from asqp.scoring.coverage import coverage_by_group, score_coverage
from asqp.scoring.errors import errors
from asqp.scoring.labels import restmex_score, score_labels

TEXT = "Quarto limpo, cama ruim, quarto limpo"
ROOM = QuadRecord((0, 6), (7, 12), "structure", "POS")
BED = QuadRecord((14, 18), (19, 23), "structure", "NEG")
ROOM_AGAIN = QuadRecord((25, 31), (32, 37), "structure", "POS")


def reviews(*quads):
    return [Review("1", TEXT, list(quads))]


def test_misses_lower_recall():
    scores = scoring.score_task(reviews(ROOM, BED), reviews(ROOM), "asqp")
    assert (scores["p"], scores["r"], scores["f"]) == (1, 0.5, pytest.approx(2 / 3))
    assert {label: s["f"] for label, s in scores["per_polarity"].items()} == {"POS": 1, "NEG": 0}


def test_strings_ignore_place_and_case():
    for match, f1 in [("offsets", 0), ("strings", 1)]:
        assert scoring.score_task(reviews(ROOM), reviews(ROOM_AGAIN), "asqp", match)["f"] == f1


def test_ote_and_acd_ask_only_about_gold_aspects():
    found = reviews(ROOM._replace(category="price"), BED)
    scores = {task: scoring.prf(reviews(ROOM), found, task)["p"] for task in scoring.TASKS}
    assert scores == {"ate": 0.5, "ote": 1, "acd": 0, "asqp": 0}


def test_interval_narrows_with_more_reviews():
    def width(copies):
        found = (reviews(ROOM) + reviews(BED)) * copies
        low, high = scoring.score_task(reviews(ROOM) * 2 * copies, found, "ate")["f_interval"]
        assert low < 0.5 < high
        return high - low

    assert width(100) < width(5) / 3


@pytest.mark.parametrize(
    ("found", "kinds"),
    [
        (ROOM, []),
        (ROOM._replace(category="price"), ["category"]),
        (ROOM._replace(polarity="NEG"), ["polarity"]),
        (ROOM._replace(opinion=(7, 13)), ["boundary"]),
        (ROOM._replace(opinion=BED.opinion), ["wrong pair"]),
        (BED, ["missed", "spurious"]),
    ],
)
def test_error_kinds(found, kinds):
    assert [error.kind for error in errors(reviews(ROOM), reviews(found))] == kinds


def test_coverage_matches_one_to_one_by_touch_and_polarity():
    gold = [quad._replace(topic="room") for quad in (ROOM, BED, ROOM_AGAIN)]
    implicit = gold[1]._replace(aspect=(19, 19), topic="bed")
    found = [gold[0]._replace(opinion=(7, 9)), gold[0], implicit, gold[2]._replace(polarity="NEG")]
    scores = score_coverage(reviews(*gold), reviews(*found))
    assert (scores["praise"]["found"], scores["praise"]["right"]) == (0.5, 0.5)
    assert (scores["complaints"]["found"], scores["complaints"]["right"]) == (1, 0.5)
    assert scores["topic_f"] == pytest.approx(2 * 2 / (2 + 3))


def test_coverage_for_each_group():
    gold = [Review("", TEXT, [BED], groups=("hotel", language)) for language in ("pt", "es")]
    scores = coverage_by_group(gold, reviews(BED) + reviews())
    found = {group: row["complaints"]["found"] for group, row in scores.items()}
    assert found == {"all": 0.5, "hotel": 0.5, "es": 0, "pt": 1}


def test_label_metrics():
    gold, found = [1, 2, 2, 2], [1, 1, 2, 4]
    scores = score_labels(gold, found)
    assert scores["macro_f"] == pytest.approx(f1_score(gold, found, average="macro"))
    assert scores["mae"] == 0.75
    assert scores["confusion"] == [[1, 0, 0], [1, 1, 1], [0, 0, 0]]


def test_restmex_score_weighs_rare_classes():
    polarity = score_labels([1, 5, 5, 5], [5, 5, 5, 5])
    assert polarity["rare_weighted_f"] == pytest.approx(0.75 * 0 + 0.25 * 6 / 7)
    perfect = score_labels(["a", "b"], ["a", "b"])
    assert restmex_score(polarity, perfect, perfect) == pytest.approx((2 * 1.5 / 7 + 2) / 4)
