from collections.abc import Iterator

import typer

from pbp.bot import lockout
from pbp.bot.assembly import Venue, assemble
from pbp.bot.context import Campaign
from pbp.bot.seats import name_key
from pbp.cli.options import DEFAULT_CONFIG, ConfigFile
from pbp.config import load_config
from pbp_adapters.errors import Blocked, ForumError, Unsupported

Finding = tuple[bool | None, str]  # works, fails, or is only worth knowing
_SIGNS = {True: "ok  ", False: "FAIL", None: "note"}


def check(config: ConfigFile = DEFAULT_CONFIG) -> None:
    """Try the config, the login, reading and the right to reply. Posts nothing."""
    failed = False
    for venue in assemble(load_config(config)):
        for works, text in _forum(venue):
            failed |= works is False
            print(_SIGNS[works], text)
    if failed:
        raise typer.Exit(1)


def _forum(venue: Venue) -> Iterator[Finding]:
    forum, subject = venue.forum, f"Forum {venue.name}"
    try:
        account = forum.account()
    except (Blocked, Unsupported) as error:
        yield False, f"{subject}: {error} Until then, `pbp outbox GAME` shows the replies for pasting."
        return
    except ForumError as error:
        yield False, f"{subject}: {error}"
        return
    findings = [finding for campaign in venue.campaigns for finding in _game(campaign, account.name)]
    if all(works is not False for works, _ in findings):
        lockout.forget_refusal(forum)
        yield True, f"{subject}: logged in as {account.name}."
        if not forum.traits.private_messages:
            yield None, f"{subject}: it has no private messages, so the GM reads secret rolls in `pbp log`."
    yield from findings


def _game(campaign: Campaign, bot: str) -> Iterator[Finding]:
    subject = f"Game {campaign.name}"
    for thread in campaign.threads.values():
        try:
            page = campaign.forum.page(thread)
            yield True, f"{subject}: can read {page.title or thread.url}."
            campaign.forum.check_reply(thread)
            yield True, f"{subject}: can reply there."
        except ForumError as error:
            yield False, f"{subject}: {error}"
    if not campaign.gms:
        yield None, f"{subject}: `gms` is empty, so nobody can give a GM's commands."
    if name_key(bot) in map(name_key, campaign.gms):
        yield (
            None,
            f"{subject}: the bot never plays its own posts, so the GM needs another account than {bot}.",
        )
