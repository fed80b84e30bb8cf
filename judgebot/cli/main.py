"""Finds the subcommands, and loads only the one that is run."""

import importlib
import pkgutil
import sys
from typing import Annotated

import typer

from judgebot import __version__
from judgebot.cli import commands


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"judgebot {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A gamemaster and computer player for play-by-email Diplomacy."""


def build_app(first_argument: str | None = None) -> typer.Typer:
    """The command line. Given a subcommand's name it loads no other, which keeps start-up quick."""
    # Tracebacks must not show local variables: they can hold passwords.
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_root)
    names = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    wanted = [name for name in names if name.rstrip("_") == first_argument]
    for name in wanted or names:
        app.add_typer(importlib.import_module(f"{commands.__name__}.{name}").app)
    return app


def main() -> None:
    build_app(sys.argv[1] if len(sys.argv) > 1 else None)(prog_name="judgebot")
