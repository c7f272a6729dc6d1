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
    texts = [
        "Quarto limpo.",
        " ",
        None,
        "Huone oli erittäin siisti ja sänky oli mukava.",
        "a " * 500_001,
        "\ud83d",
    ]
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
        "Quarto limpo;Cama ruim\nThe staff was lovely and kind;Cama ruim\n",
        "utf-8",
    )
    both, mixed = analyze(tmp_path / "in.csv")
    found = [
        (q["column"], both["text"][q["aspect"]["start"] : q["aspect"]["end"]])
        for q in both["quads"]
    ]
    assert found == [("Comentário Positivo", "Quarto"), ("Comentário Negativo", "Cama")]
    assert [quad["box"] for quad in both["quads"]] == ["liked", "disliked"]
    assert [(c["box"], c["language"]) for c in mixed["columns"]] == [
        ("liked", "en"),
        ("disliked", "pt"),
    ]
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


def test_an_input_is_not_overwritten_through_the_shell(asqp, tmp_path, monkeypatch):
    path = tmp_path / "s.csv"
    path.write_text("texto\nBom\n")
    with path.open() as reading, path.open("a") as appending:
        monkeypatch.setattr(sys, "stdin", reading)
        assert "never overwritten" in asqp("analyze", "--input-format", "csv", "-o", path)
        monkeypatch.setattr(sys, "stdout", appending)
        assert "Standard output is an input" in asqp("analyze", path)
    assert path.read_text() == "texto\nBom\n"


def test_each_file_has_its_own_columns(analyze, tmp_path):
    (tmp_path / "a.csv").write_text("um,dois\nCama boa,Quarto sujo\n")
    (tmp_path / "b.csv").write_text("nota,tres\n5,Gostei da vista\n")
    asked = ["--text-column", "dois", "--text-column", "tres"]
    records = analyze(tmp_path / "a.csv", tmp_path / "b.csv", *asked)
    assert [(r["text"], r["rating"]) for r in records] == [
        ("Quarto sujo", None),
        ("Gostei da vista", 5),
    ]


def test_the_shared_tasks_layout_has_its_scheme_however_it_is_reached(asqp, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.txt").write_text("O quarto era limpo. Sem estacionamento.\n")
    assert asqp("analyze", "in.txt", "-o", "alone.json") == 0
    assert asqp("analyze", "in.txt", "-o", "both.json", "-o", "both.jsonl") == 0
    record = json.loads((tmp_path / "both.jsonl").read_bytes())
    nowhere = {"text": "", "start": 20, "end": 20}
    record["quads"].append({**record["quads"][0], "opinion": nowhere, "topic": "parking"})
    (tmp_path / "complete.jsonl").write_text(json.dumps(record))
    assert asqp("report", "complete.jsonl", "-o", "saved.json") == 0
    alone, both, saved = (
        json.loads((tmp_path / f"{n}.json").read_bytes()) for n in ("alone", "both", "saved")
    )
    assert alone == both == saved and alone["1"]["annotations"][0]["sentiment"]["term"] == "limpo"
    assert "cannot hold" in asqp("analyze", "in.txt", "-o", "a.json", "--scheme", "complete")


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
        ("in.csv -o out.csv --text-column texto --text-column 2", "no column '2'"),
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


def test_evaluate_reads_spelt_out_polarities(asqp, root, tmp_path):
    gold = root / "corpus/sample/quads.json"
    text = gold.read_text("utf-8").replace('"POS"', '"positive"').replace('"NEG"', '"Negativo"')
    (tmp_path / "spelt.json").write_text(text, "utf-8")
    arguments = "--predictions", gold, "-o", tmp_path / "scores.json"
    assert asqp("evaluate", tmp_path / "spelt.json", *arguments) == 0
    scores = json.loads((tmp_path / "scores.json").read_bytes())
    assert scores["offsets"]["asqp"]["f"] == scores["coverage"]["all"]["complaints"]["found"] == 1


def test_evaluate_uses_the_scheme_that_fits_the_gold(asqp, tmp_path):
    implicit = {"sentiment": {"location": [0, 9]}, "topic": "overall", "polarity": "NEG"}
    gold = {"a": {"text": "Não volto.", "annotations": [implicit]}}
    (tmp_path / "gold.json").write_text(json.dumps(gold))
    assert asqp("evaluate", tmp_path / "gold.json", "-o", tmp_path / "scores.json") == 0
    assert json.loads((tmp_path / "scores.json").read_bytes())["coverage"]["all"]["topic_f"] == 1
