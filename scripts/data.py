"""Fetch and convert the corpora: `python scripts/data.py --help`."""

from asqp.training.assets import fetch
from asqp.training.commands import run
from asqp.training.corpus import convert
from asqp.training.enelvo import score_normalizer
from asqp.training.pool import build_pool
from asqp.training.ratings import minas, two_countries
from asqp.training.wordlists import build_word_lists

run(
    fetch,
    convert,
    minas,
    two_countries,
    build_pool,
    build_word_lists,
    score_normalizer,
)
