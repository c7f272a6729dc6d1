"""Every figure of the compact model's card."""

from pathlib import Path

from asqp.jobs.grading import grade
from asqp.training import measure
from asqp.training.classifier import steps


def score(model: Path, assets: Path, corpus: Path, output: Path) -> None:
    """Score MODEL on each test set in ASSETS and CORPUS, into a JSON file for each in OUTPUT."""
    measure.evaluate(model, corpus / "complete/test.spacy", output / "complete.json", True)
    measure.evaluate(model, corpus / "asqp_ate/test.spacy", output / "asqp-pt.json")
    measure.low_ratings(model, assets / "minas", output / "low-ratings.json")
    grade(assets / "opener-es/test.json", str(model), None, output / "opener.json")
    for name, table in [("minas", "test.csv"), ("booking", "booking.csv")]:
        steps.evaluate(
            str(model), corpus / "ratings" / table, output / f"{name}.json", ["rating", "type"]
        )
