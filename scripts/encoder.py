"""The steps that need torch: `python scripts/encoder.py --help`."""

from asqp.training.commands import run
from asqp.training.demo import demo
from asqp.training.export import export
from asqp.training.student import make_student

run(export, make_student, demo)
