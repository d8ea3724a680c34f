"""Flags of several commands. They stand apart from `options`, which loads the database's code."""

from typing import Annotated

import typer

Json = Annotated[bool, typer.Option("--json", help="Print JSON, for a program to read.")]
Kind = Annotated[
    str | None,
    typer.Option("--kind", metavar="KIND", help="The forum's software, such as phpbb, if pbp cannot tell."),
]
