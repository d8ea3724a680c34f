"""Posts that are tried on a copy of a game, so that the game itself stays as its script expects."""

import copy
import json

from pbp.script.own_words import own_words
from pbp_engine.game import Game


def copy_of(table):
    other = copy.copy(table)
    other.accounts, other.ledger, other.faces = list(table.accounts), list(table.ledger), None
    other.game = Game(table.game.setup, table.game.state, other)
    return other


def post(table, account, text, *, private=False):
    """Whether all of it was accepted. Its replies must be fit to show, and its changes to store."""
    events = table.post(account, own_words(text), private=private, typed=text)
    for event in events:
        for report in (event.report, *(whisper.report for whisper in event.whispers)):
            table.show(report)
        json.dumps([change.after for change in event.changes], allow_nan=False)
    return bool(events) and all(event.ok for event in events)


def look_at(table):
    """As the desk and the status post do."""
    table.show(table.game.status())
    table.game.sheets(hidden=True)
    table.game.facts()
