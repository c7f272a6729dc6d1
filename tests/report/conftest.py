"""Records built by hand, so that these tests hold whatever the model."""

import json
from datetime import date, timedelta

import numpy as np
import pytest

from asqp.report.findings import Findings
from asqp.report.summary import Summary

#: For each topic, its words, how often it is criticised and the points of 10 that this takes off.
PLANTED = {
    "cleanliness": ("quarto", "sujo", 0.12, 2.0),
    "staff": ("atendimento", "lento", 0.10, 1.2),
    "breakfast": ("café", "fraco", 0.30, 0.2),
    "wifi": ("wifi", "instável", 0.20, 0.0),
    "noise": ("rua", "barulhenta", 0.02, 1.0),
}
PLACES = ("Pousada Sol", "Hotel Mar", "Casa Azul")


def build_record(*said, start="", **facts):
    """Each of `said` is "aspect|opinion|topic|polarity", and becomes a sentence."""
    text, quads, aspects = start, [], []
    for line in said:
        *spans, topic, polarity = line.split("|")
        quad = {"category": "structure", "topic": topic or None, "polarity": polarity, "score": 0.9}
        for role, words in zip(("aspect", "opinion"), spans, strict=True):
            quad[role] = {"text": words, "start": len(text), "end": len(text) + len(words)}
            text += f"{words} " if words else ""
        if spans[0]:
            aspects.append({**quad["aspect"], "term": spans[0].lower(), "category": "structure"})
        quads.append(quad)
        text = f"{text.rstrip()}. "
    rated = facts.get("rating") is not None
    return {
        **dict.fromkeys(("id", "place", "date", "rating")),
        **{"row": 1, "rating_scale": 10 if rated else None, "language": "pt", "repeat": False},
        **{"text": text or "Nada a dizer.", "status": "ok", "source": {}, "labels": {}},
        **{"aspects": aspects, "quads": quads, **facts},
    }


def build_planted(count, seed=0):
    """Reviews from 10 January 2024 to 9 August 2025.

    Hotel Mar is rated a point lower and has thrice the wifi complaints, which cost nothing. The
    breakfast's complaints jump in July 2025. The unhappiest say that they will not return.
    """
    random, records = np.random.default_rng(seed), []
    for row in range(1, count + 1):
        place = PLACES[random.choice(3, p=[0.5, 0.3, 0.2])]
        day = date(2024, 1, 10) + timedelta(int(random.integers(578)))
        rating, said = 9 - (place == "Hotel Mar") + random.normal(0, 0.7), []
        for topic, (aspect, opinion, share, penalty) in PLANTED.items():
            share *= 3 if (topic, place) == ("wifi", "Hotel Mar") else 1
            share *= 2.5 if topic == "breakfast" and day >= date(2025, 7, 1) else 1
            if random.random() < share:
                said += [f"{aspect}|{opinion}|{topic}|NEG"] * random.integers(1, 3)
                rating -= penalty * random.uniform(0.3, 1.7)
            elif random.random() < 0.3:
                said.append(f"{aspect}|excelente|{topic}|POS")
                rating += 0.1
        said += ["|Não volto|overall|NEG"] * int(rating < 6)
        facts = {"place": place, "date": str(day), "rating": round(rating, 1), "row": row}
        language = "en" if row % 4 == 0 else "pt"
        records.append(build_record(*said, **facts, id=str(row), language=language))
    return records


@pytest.fixture(scope="session")
def record():
    return build_record


@pytest.fixture(scope="session")
def planted():
    return build_planted


@pytest.fixture(scope="session")
def effects():
    return {topic: values[-1] for topic, values in PLANTED.items()}


@pytest.fixture(scope="session")
def found():
    def find(records, language="en"):
        summary = Summary()
        summary.add(records)
        return Findings(summary, language)

    return find


@pytest.fixture
def report(asqp, tmp_path):
    """Run `asqp report` on records, and return the file that it writes."""

    def run(records, name, language="en"):
        results = tmp_path / "results.jsonl"
        results.write_text("".join(f"{json.dumps(record)}\n" for record in records))
        assert asqp("report", results, "-o", tmp_path / name, "--language", language) == 0
        return tmp_path / name

    return run
