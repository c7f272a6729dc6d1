"""Run a library function as a project step."""

import sys
from collections.abc import Callable
from typing import Any

import typer

from asqp.errors import run_app


def unquote(argument: str) -> str:
    """On Windows, the project runner leaves in the quotes that keep a value in one piece."""
    return argument[1:-1] if argument[1:] and argument[0] == argument[-1] == "'" else argument


def run(*steps: Callable[..., Any]) -> None:
    """Make a command of one function, or subcommands of several. Bad input is one line."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    for step in steps:
        app.command()(step)
    run_app(lambda: app(list(map(unquote, sys.argv[1:]))))
