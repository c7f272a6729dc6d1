"""Fetch and convert the corpora: `python scripts/data.py --help`."""

from asqp.corpora.fetching import fetch
from asqp.corpora.labelled import join_labels
from asqp.corpora.ratings import ratings, two_countries
from asqp.training.commands import run
from asqp.training.corpus import convert
from asqp.training.studies.enelvo import score_normalizer
from asqp.training.wordlists import build_word_lists

run(
    fetch,
    convert,
    ratings,
    two_countries,
    join_labels,
    build_word_lists,
    score_normalizer,
)
