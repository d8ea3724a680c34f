"""A game's replies as a forum's readers get them."""

from pbp.games.systems import load_system
from pbp.render.arranging import Said, arranged
from pbp_adapters.api import discord_messages, nodebb, reddit_things, xenforo
from pbp_adapters.api.discourse import Discourse
from pbp_adapters.web.profile_loading import load_profile
from tests.support import ROOT
from tests.table.support import Tabletop

MARKUPS = {
    **{
        kind: load_profile(kind).writer
        for kind in ("phpbb", "mybb", "smf", "xenforo", "vbulletin", "invision", "spirit")
    },
    "discord": discord_messages.MARKUP,
    "discourse": Discourse.markup,
    "nodebb": nodebb.MARKUP,
    "reddit": reddit_things.MARKUP,
    "xenforo-api": xenforo.MARKUP,
}


def game(system="freeform", **options):
    return Tabletop(load_system(system, ROOT), **options)


def report(*replies):
    """Of one post of the bot's that answers all of these."""
    events = [event for reply in replies for event in reply.events]
    return tuple(
        block
        for said in arranged(map(Said, range(len(events)), (e.report for e in events)))
        for block in said.report
    )


def lines(table, *replies):
    return table.show(report(*replies)).splitlines()
