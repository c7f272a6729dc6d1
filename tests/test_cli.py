import json
import shutil
import subprocess
import sys

import pytest

from asqp.analysis import batch as recording


def test_the_record(analyze, tmp_path):
    (tmp_path / "in.csv").write_text("id,review\n01,Os quartos eram mto limpooos.\n")
    (record,) = analyze(tmp_path / "in.csv")
    aspect = {"text": "quartos", "start": 3, "end": 10}
    assert 0 < record["quads"][0].pop("score") <= 1
    assert record["quads"][0].pop("topic") in (None, "cleanliness")
    assert record["labels"].pop("rating") in range(1, 6)
    assert record == {
        "row": 1,
        "id": "01",
        **dict.fromkeys(["place", "date", "rating", "rating_scale"]),
        "language": "pt",
        "repeat": False,
        "text": "Os quartos eram mto limpooos.",
        "status": "ok",
        "source": {"id": "01"},
        "aspects": [{**aspect, "term": "quarto", "category": "structure"}],
        "quads": [
            {
                "aspect": aspect,
                "opinion": {"text": "limpooos", "start": 20, "end": 28},
                "category": "structure",
                "polarity": "POS",
            }
        ],
        "labels": {"type": "hotel"},
    }


def test_every_row_has_a_status(analyze, tmp_path):
    texts = ["Quarto limpo.", " ", None, "The room was very clean.", "a " * 500_001, "\ud83d"]
    (tmp_path / "in.jsonl").write_text(
        "".join(json.dumps({"text": t}) + "\n" for t in texts) + "{\n"
    )
    records = analyze(tmp_path / "in.jsonl")
    expected = ["ok", "empty", "empty", "other_language", "too_long", "error", "error"]
    assert [record["status"] for record in records] == expected
    assert not any(record["quads"] or record["labels"] for record in records[1:])


def test_a_row_that_breaks_the_model_stops_nothing(analyze, tmp_path, monkeypatch):
    findings = recording._add_findings
    monkeypatch.setattr(
        recording,
        "_add_findings",
        lambda r, doc, *a: findings(r, doc, *a) if 1 / (len(doc) - 1) else None,
    )
    (tmp_path / "in.txt").write_text("Quarto limpo.\nhotel\nCama boa.\n")
    assert [record["status"] for record in analyze(tmp_path / "in.txt")] == ["ok", "error", "ok"]


def test_liked_and_disliked(analyze, tmp_path):
    (tmp_path / "in.csv").write_text(
        "Comentário Positivo;Comentário Negativo\n"
        "Quarto limpo;Cama ruim\nThe staff was lovely;Cama ruim\n",
        "utf-8",
    )
    both, mixed = analyze(tmp_path / "in.csv")
    found = [
        (q["column"], both["text"][q["aspect"]["start"] : q["aspect"]["end"]])
        for q in both["quads"]
    ]
    assert found == [("Comentário Positivo", "Quarto"), ("Comentário Negativo", "Cama")]
    assert [column["status"] for column in mixed["columns"]] == ["other_language", "ok"]
    assert (
        len(analyze(tmp_path / "in.csv", "--text-column", "comentario negativo")[0]["quads"]) == 1
    )


def test_a_pipe():
    command = [sys.executable, "-m", "asqp", "analyze"]
    run = subprocess.run(command, input="Café ótimo.\nCama ruim.\n".encode(), capture_output=True)
    assert [json.loads(line)["text"] for line in run.stdout.splitlines()] == [
        "Café ótimo.",
        "Cama ruim.",
    ]
    assert b"2 rows: 2 ok" in run.stderr


def test_text_in_the_terminal(asqp, capsys):
    assert asqp("analyze", "--text", "[red]\x1b[2J O quarto era limpo.") == 0
    shown = capsys.readouterr().out
    assert "[red]" in shown and "structure" in shown and "\x1b" not in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("in.csv -o in.csv", "never overwritten"),
        ("in.csv -o out.pdf", "must end in"),
        ("in.csv -o nowhere/out.csv", "does not exist"),
        ("in.csv missing.csv -o out.csv", "missing.csv"),
        ("in.csv -o out.html --group-column hotel", "no column 'hotel'"),
        ("in.csv -o out.csv --model nothing", "missing or damaged"),
    ],
)
def test_errors_are_one_line_and_leave_nothing(asqp, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text("texto\nBom\n")
    error = asqp("analyze", *arguments.split())
    assert message in error and "\n" not in error
    assert [path.read_text() for path in tmp_path.iterdir()] == ["texto\nBom\n"]


@pytest.mark.parametrize("part", ["encoder/model", "linker/model", "classifier/classifier.npz"])
def test_a_damaged_model(asqp, root, tmp_path, part):
    model = shutil.copytree(root / "components/pt_asqp_ate/model", tmp_path / "model")
    (model / part).write_bytes((model / part).read_bytes()[:-1000])
    assert "missing or damaged" in asqp("analyze", "--text", "Bom", "--model", model)


def test_evaluate_scores_a_model_and_its_predictions_alike(asqp, root, tmp_path, capsys):
    gold = root / "corpus/sample/quads.json"
    assert asqp("analyze", gold, "-o", tmp_path / "found.json") == 0
    assert asqp("evaluate", gold, "-o", tmp_path / "a.json") == 0
    assert (
        asqp("evaluate", gold, "--predictions", tmp_path / "found.json", "-o", tmp_path / "b.json")
        == 0
    )
    a, b = (json.loads((tmp_path / name).read_bytes()) for name in ("a.json", "b.json"))
    assert a["offsets"]["asqp"] == b["offsets"]["asqp"] and a["errors"] == b["errors"]
    assert "missed" in capsys.readouterr().out


def test_evaluate_reads_labels_in_any_letter_case(asqp, root, tmp_path):
    gold, retyped = root / "corpus/sample/quads.json", tmp_path / "retyped.json"
    retyped.write_bytes(
        gold.read_bytes().replace(b'"POS"', b'" pos"').replace(b'"price"', b'"Price"')
    )
    assert asqp("evaluate", gold, "--predictions", retyped, "-o", tmp_path / "a.json") == 0
    assert json.loads((tmp_path / "a.json").read_bytes())["offsets"]["asqp"]["f"] == 1
