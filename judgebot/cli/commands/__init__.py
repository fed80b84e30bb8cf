"""One module for each subcommand, holding a Typer `app`."""
