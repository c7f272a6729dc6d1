"""Run a library function as a project step."""

from collections.abc import Callable
from typing import Any

import typer

from asqp.errors import run_app


def run(*steps: Callable[..., Any]) -> None:
    """Make a command of one function, or subcommands of several. Bad input is one line."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    for step in steps:
        app.command()(step)
    run_app(app)
