"""The compact model's card, filled in from its metrics."""

from typing import Any

from asqp.scoring.evaluation import format_scores

_CARD = """\
# pt_asqp_ate {version}: the compact model

Written by `spacy project run compact`.

It finds aspects, opinions, categories and polarities in Portuguese hotel reviews, and predicts a
review's rating and type. It runs in int8 on a CPU.

- Encoder: the first layers of `{encoder}` (Apache 2.0), with a Portuguese vocabulary.
- Teacher: this project's full pipeline over `{teacher}`.
- Polarity: the network's, overruled by a model-written list of plain words and idioms.
- Rating and type: linear SVMs over TF-IDF n-grams.

## Data

| data | use | labelled by | terms |
|---|---|---|---|
| ASQP-PT 2025 training set (`GuEstivalet/ASQP-task`), this project's train split | gold quads | the shared task's organisers (UFPel) | none stated |
| TripAdvisor reviews of Minas Gerais (`viengg/tripadvisor-scraper`) | rating and type; text for the teacher | ratings by the reviewers; quads model-labelled | none stated |
| Booking.com comments on Portuguese hotels (`diogomaa/booking_scraper`) | text for the teacher | model-labelled | none stated |
| Variations, fragments and lists made from those texts by rule | text for the teacher | model-labelled | as their sources |

The sources state no licence, so check that your use of a model trained on them is allowed.

## Scores

On the {reviews} reviews of this project's test split, which is not the shared task's test set.
OTE and ACD are given the gold aspects.

{scores}

Quad F1 by exact offsets when the text is retyped: {retyped}.

| quads that score at least | precision | recall |
|---|---|---|
{by_score}

On {rows:,} Minas reviews of places unseen in training, without titles: rating macro-F1 {rating:.3f}
(MAE {mae:.2f}), type macro-F1 {kind:.3f}.

## Limits

- The gold quads are of hotel reviews. On restaurants and attractions they are not measured.
- It finds only explicit aspects with an explicit opinion nearby: "Voltarei!" gives no quad.
- The corpus leaves many true opinions unmarked, and so does the model.
- `NEU` and `others` are too rare in the corpus to be learnt well.
- Irony and a change of mind can get the wrong polarity, as "já foi bom, hoje não" does.
- Rating and type were learnt from whole Brazilian reviews. A short comment, such as Booking's, often
  gets the wrong type.
- Ratings lean towards the rare low classes, for macro-F1. `doc.cats` has no such lean.
"""  # noqa: E501


def model_card(meta: Any, teacher: str, scores: Any, labels: Any) -> str:
    rows = [row for row in scores["by_score"] if row["threshold"]]
    return _CARD.format(
        version=meta["version"],
        encoder=meta["encoder"],
        teacher=teacher,
        reviews=scores["reviews"],
        scores=format_scores(scores),
        retyped=", ".join(f"{name} {f1:.3f}" for name, f1 in scores["retyped"].items()),
        by_score="\n".join("| {threshold:.1f} | {p:.3f} | {r:.3f} |".format(**row) for row in rows),
        rows=labels["rows"],
        rating=labels["rating"]["macro_f"],
        mae=labels["rating"]["mae"],
        kind=labels["type"]["macro_f"],
    )
