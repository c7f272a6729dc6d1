"""How commands end when something outside the code goes wrong: with one line."""

import sys
from collections.abc import Callable

_INTERRUPTED = 130  # Typer's status for Ctrl-C.


class InputError(ValueError):
    """A file, a setting or a model cannot be used, for the reason in the message."""


def run_app(app: Callable[[], object]) -> None:
    try:
        app()
    except (InputError, OSError, MemoryError) as error:
        sys.exit(f"Error: {' '.join(str(error).split()) or 'out of memory'}")
    except SystemExit as stop:
        if stop.code == _INTERRUPTED:
            print(
                "Interrupted. Earlier results are intact: run it again to go on.", file=sys.stderr
            )
        raise
