"""The compact model's card, filled in from its metrics."""

from typing import Any

from asqp.scoring.coverage import format_coverage
from asqp.scoring.evaluation import format_scores

_CARD = """\
# pt_asqp_ate {version}: the compact model

Written by `spacy project run compact`.

It finds aspects, opinions, topics and polarities in reviews of hotels, restaurants and attractions,
and predicts a review's rating and type. It runs in int8 on a CPU. Languages: {languages}.

- Encoder: `{encoder}` (Apache 2.0), pruned and distilled.
- Teacher: this project's full pipeline over `{teacher}`.
- Rating and type: linear SVMs over TF-IDF of n-grams and of the quads found.

## Data

| data | use | labelled by | terms |
|---|---|---|---|
| ASQP-PT 2025 training set (`GuEstivalet/ASQP-task`), this project's train split | quads of the shared task's scheme | the shared task's organisers (UFPel) | none stated |
| TripAdvisor reviews of Minas Gerais and Elche (`viengg/tripadvisor-scraper`), and Booking.com comments on Portuguese hotels (`diogomaa/booking_scraper`) | quads; rating and type; text for the teacher | quads model-labelled; ratings by the reviewers | none stated |
| Short model-written texts (`corpus/labels/written.jsonl`) | quads; rating and type | model-labelled | MIT |
| Noun chunks of the Portuguese texts | the chunk tagger | `pt_core_news_md` | CC BY-SA 4.0 |

The sources state no licence, so check that your use of a model trained on them is allowed.

## Against model labels

The test split of the complete scheme: texts of places that nothing was trained on, with low ratings
over-sampled. [The results](../../docs/results.md#the-measures) define the measures. The later rows are
the same texts retyped, and the quads with higher scores.

{complete}

By exact offsets, aspect F1 is {aspect_f:.3f} and quad F1 {quad_f:.3f}. On the Portuguese texts, noun
chunks have an F1 of {chunk_f:.3f} against `pt_core_news_md`'s.

## Against people

The share of 1- and 2-star Minas reviews, of unseen places, in which it finds a complaint:
{low}.

OpeNER's Spanish test split, on which nothing was trained. Its labellers followed other guidelines.

{opener}

The shared task's scheme, on the {reviews} reviews of this project's test split, which is not the
task's own test set. OTE and ACD are given the gold aspects.

{task}

Rating and type, on reviews of unseen places, without titles. No label counts as a wrong one.

| reviews | number | rating macro-F1 | rating MAE | type macro-F1 | right type | wrong type |
|---|---|---|---|---|---|---|
{labels}

## Limits

- Nearly all the real French, German and Italian training text is about hotels.
- Where a long complaint starts and ends is a matter of taste, and its aspect may be left absent.
- `NEU` is rare. Irony, a change of mind and some set phrases get the wrong polarity, as "não há hotel
  melhor", "não poderia ser pior", "nota zero" and "deveria ser elogiado" do.
- Attractions are the weakest kind of place.
- In the shared task's scheme many true opinions are left unmarked, as in its corpus.
- Ratings lean towards the rare low classes, for macro-F1. `doc.cats` has no such lean.
"""  # noqa: E501


def _label_row(name: str, scores: Any) -> str:
    rating, kind = scores["rating"], scores["type"]
    wrong = sum(map(sum, kind["confusion"])) / scores["rows"] - kind["accuracy"]
    one_type = sum(map(any, kind["confusion"])) == 1
    cells = [
        f"{rating['macro_f']:.3f}",
        f"{rating['mae']:.2f}",
        "" if one_type else f"{kind['macro_f']:.3f}",
    ]
    cells += [f"{kind['accuracy']:.1%}", f"{wrong:.1%}"]
    return f"| {name} | {scores['rows']:,} | {' | '.join(cells)} |"


def model_card(meta: Any, teacher: str, metrics: dict[str, Any]) -> str:
    complete, low = metrics["complete"], metrics["low-ratings"]
    return _CARD.format(
        version=meta["version"],
        encoder=meta["encoder"],
        languages=", ".join(meta["languages"]),
        teacher=teacher,
        complete=format_coverage(complete["coverage"] | complete["variants"]),
        aspect_f=complete["offsets"]["ate"]["f"],
        quad_f=complete["offsets"]["asqp"]["f"],
        chunk_f=complete["chunk_f"] or 0,
        low=", ".join(
            f"{x['share']:.1%} of {x['reviews']} {kind} reviews" for kind, x in low.items()
        ),
        opener=format_coverage(metrics["opener"]["coverage"]),
        reviews=metrics["asqp-pt"]["reviews"],
        task=format_scores(metrics["asqp-pt"]),
        labels="\n".join(_label_row(name, metrics[name.lower()]) for name in ("Minas", "Booking")),
    )
