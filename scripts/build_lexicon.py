"""Rebuild the normaliser's word lists: `python scripts/build_lexicon.py DICTIONARY...`.

A dictionary is a file with one correct word a line, such as /usr/share/dict/brazilian and
/usr/share/dict/portuguese from Debian's wbrazilian and wportuguese. Needs `pip install wordfreq`.
"""

from asqp.training.commands import run
from asqp.training.wordlists import build_word_lists

run(build_word_lists)
