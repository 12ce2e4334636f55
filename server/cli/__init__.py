"""The `scarlog` command. Each subcommand imports what it needs as it runs, to keep start-up quick."""

import sys

import typer

from scarlog.domain.errors import ScarlogError
from scarlog.server.cli import move, play, records, restore, salvage, serve

app = typer.Typer(
    help="An event-sourced game-state server for tabletop role-playing.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for commands in (serve, play, records, restore, salvage, move):
    app.add_typer(commands.app)


def main() -> None:
    try:
        app()
    except (ScarlogError, OSError) as error:
        sys.exit(f"Error: {error}")
