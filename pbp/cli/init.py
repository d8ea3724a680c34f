import shlex
from typing import Annotated, Any

import typer

from pbp.cli.flags import Kind
from pbp.cli.options import DEFAULT_CONFIG, ConfigFile, ForumKeys, forum_keys
from pbp.config.settings import load_config, unsaved_config
from pbp.setup.interview import Flags, interview
from pbp.setup.writing import GAP, add_to_config

Answer = str | None


def _flag(help: str, metavar: str = "TEXT") -> Any:
    return typer.Option(help=help, metavar=metavar, show_default=False)


def init(
    address: Annotated[
        Answer, typer.Argument(metavar="THREAD_URL", help="The address of any page of the thread.")
    ] = None,
    config: ConfigFile = DEFAULT_CONFIG,
    kind: Kind = None,
    url: Annotated[Answer, _flag("The forum's address, if pbp cannot work it out.")] = None,
    username: Annotated[Answer, _flag("The name of the bot's account.")] = None,
    password: Annotated[
        Answer, _flag("The bot's password. It is safer to wait until pbp asks for it.")
    ] = None,
    token: Annotated[Answer, _flag("The bot's token, on Discord or NodeBB.")] = None,
    api_key: Annotated[Answer, _flag("The bot's API key, on Discourse or XenForo.")] = None,
    client_id: Annotated[Answer, _flag("The id of the bot's app, on Reddit.")] = None,
    client_secret: Annotated[Answer, _flag("The secret of the bot's app, on Reddit.")] = None,
    others: ForumKeys = None,
    gm: Annotated[list[str] | None, _flag("A GM's name on the forum. Repeat it for each GM.", "NAME")] = None,
    game: Annotated[Answer, _flag("A short name for the game.", "NAME")] = None,
    system: Annotated[Answer, _flag("The rules. `pbp systems` lists them.", "NAME")] = None,
    deadline: Annotated[Answer, _flag("The time for a turn, such as 48h.")] = None,
    timezone: Annotated[Answer, _flag("The game's time zone, such as Europe/London.")] = None,
) -> None:
    """Set up a game by answering questions in the terminal.

    This writes the config file. If there is one already, the game is added to it.

    Example: pbp init "https://forum.example/viewtopic.php?t=42"
    """
    named = {"kind": kind, "url": url, "username": username, "password": password, "token": token}
    named |= {"api_key": api_key, "client_id": client_id, "client_secret": client_secret}
    forum = {key: value for key, value in named.items() if value is not None} | forum_keys(others)
    flags = Flags(
        address=address,
        forum=forum,
        gms=gm or (),
        game=game,
        system=system,
        deadline=deadline,
        timezone=timezone,
    )
    existed = config.exists()
    name, tables = interview(load_config(config) if existed else unsaved_config(config), flags)
    gaps = add_to_config(config, tables)
    print(f"\nAdded the game {name} to {config}." if existed else f"\nWrote {config}, with the game {name}.")
    if gaps:
        places = ", ".join(f"{key} (line {line})" for line, key in gaps)
        print(f"Open it in a text editor, and complete what is marked {GAP}: {places}.")
    option = "" if config == DEFAULT_CONFIG else f" --config {shlex.quote(str(config))}"
    print(f"Next, `pbp check{option}` tries it without posting, and `pbp run{option}` starts the bot.")
