import json

import pytest

from asqp.corpora.published import read_json_corpus
from asqp.errors import InputError
from asqp.schema import QuadRecord
from asqp.tables.task_files import read_annotated

GOOD = {
    "aspect": {"term": "Quarto", "location": [0, 6]},
    "sentiment": {"term": "limpo", "location": [7, 12]},
    "category": "structure",
    "polarity": "POS",
}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"aspect": {"term": "Cama", "location": [0, 6]}}, "not 'Cama'"),
        ({"aspect": {"location": [0, 99]}}, "not inside the text"),
        ({"aspect": {"location": [6, 7]}}, "white space"),
        ({"aspect": {}}, "no 'location'"),
        ({"polarity": 1}, "'polarity' is not a string"),
    ],
)
def test_a_malformed_record_is_named(tmp_path, change, cause):
    path = tmp_path / "corpus.json"
    path.write_text(json.dumps({"r7": {"text": "Quarto limpo", "annotations": [GOOD | change]}}))
    with pytest.raises(InputError, match=f"corpus.json, record r7: .*{cause}"):
        read_json_corpus(path)


def test_a_repeated_id_is_not_dropped(tmp_path):
    record = '"a": {"text": "x", "annotations": []}'
    (tmp_path / "c.json").write_text(f"{{{record}, {record}}}")
    with pytest.raises(InputError, match="'a' appears 2 times"):
        read_json_corpus(tmp_path / "c.json")


def test_opener_keeps_opinions_without_a_target(tmp_path):
    opinions = [
        {
            "Target": [["Cama"], ["0:4"]],
            "Polar_expression": [["dura"], ["5:9"]],
            "Polarity": "Negative",
        },
        {"Target": [[], []], "Polar_expression": [["Fatal"], ["11:16"]], "Polarity": "Negative"},
    ]
    sentence = {"sent_id": "s", "text": "Cama dura. Fatal", "opinions": opinions}
    (tmp_path / "c.json").write_text(json.dumps([sentence]))
    (review,) = read_json_corpus(tmp_path / "c.json")
    assert review.scheme == "complete"
    assert review.quads == [
        QuadRecord((0, 4), (5, 9), "aspect", "Negative"),
        QuadRecord((11, 11), (11, 16), "aspect", "Negative"),
    ]


def test_topics_boxes_and_absent_spans(tmp_path):
    bare = {"aspect": {"location": [0, 6]}, "sentiment": None, "topic": "room", "polarity": "NEG"}
    records = {
        "a": {"text": "Quarto", "box": "disliked", "annotations": [bare]},
        "b": {"text": "Nada", "annotations": []},
    }
    (tmp_path / "c.json").write_text(json.dumps(records))
    first, second = read_json_corpus(tmp_path / "c.json")
    assert first.quads == [QuadRecord((0, 6), (0, 0), "structure", "NEG", 1, "room")]
    assert (first.box, first.scheme, second.scheme) == ("disliked", "complete", "complete")


def test_the_tasks_csv_layouts(tmp_path):
    text, aspect = "Bom preço e quarto bom", {"term": "quarto", "start_pos": 12, "end_pos": 18}
    quads = [{"aspect": aspect, "sentiment": "bom", "category": "structure", "polarity": "POS"}]
    (tmp_path / "a.csv").write_text(f"id;text;target_quadruples\n1;{text};{quads}\n", "utf-8")
    header = "id;text;aspect;target_opinion_terms;target_aspect_category"
    (tmp_path / "b.csv").write_text(f"{header}\n1;{text};{aspect};['bom'];structure\n", "utf-8")
    for name, polarity, tasks in [("a.csv", "POS", 4), ("b.csv", "", 2)]:
        (review,), found = read_annotated(tmp_path / name)
        assert review.quads == [QuadRecord((12, 18), (19, 22), "structure", polarity)]
        assert len(found) == tasks
