"""The option that adds an operator's own variants."""

from pathlib import Path
from typing import Annotated

import typer

VariantDirs = Annotated[
    list[Path] | None,
    typer.Option(
        "--variants",
        metavar="DIR",
        exists=True,
        file_okay=False,
        show_default=False,
        help="A folder of your own variant files. May be repeated.",
    ),
]
