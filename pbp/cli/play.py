"""`pbp play`."""

import json
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from pbp.script.playing import Played


def play(
    script: Annotated[Path, typer.Argument(metavar="SCRIPT", help="The file of posts.")],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a line of JSON for each step, for a program to read.")
    ] = False,
) -> None:
    """Rehearse a game from a file of posts.

    It needs no forum, and saves nothing. docs/scripts.md shows how to write the file.

    Example: pbp play game.toml
    """
    from pbp.script.playing import play_script

    steps = checks = 0
    for played in play_script(script, all_facts=as_json):
        print(_as_json(played) if as_json else _as_text(played))
        step = played.step
        steps += 1
        checks += len(step.expect) + len(step.says) + len(step.says_not) + len(step.whispers)
    if not as_json:
        print(f"Steps played: {steps}." + (f" Checks passed: {checks}." if checks else ""))


def _as_json(played: "Played") -> str:
    public = [text for _, text in played.public]
    private = [{"to": to, "text": text} for to, text in played.private]
    return json.dumps({"public": public, "private": private, "facts": played.facts})


def _as_text(played: "Played") -> str:
    from pbp_engine.values.times import show_length

    step = played.step
    lines = [f"… {show_length(step.after)} later"] if step.after else []
    if step.by:
        lines.append(_hanging(f"{step.by}{' (in private)' * step.private}: ", (step.text or "").strip()))
    lines += [_hanging(f"  {f'#{entry}':>4}  ", text) for entry, text in played.public]
    lines += [_hanging(f"        (to {to}) ", text) for to, text in played.private]
    return "\n".join(lines) + "\n"


def _hanging(head: str, text: str) -> str:
    return head + textwrap.indent(text, " " * len(head)).lstrip()
