"""`python -m MODULE ...` for project.yml, whose quotes Windows would pass on."""

import runpy
import sys

from asqp.training.commands import unquote

if __name__ == "__main__":
    sys.argv = list(map(unquote, sys.argv[1:]))
    runpy.run_module(sys.argv[0], run_name="__main__")
