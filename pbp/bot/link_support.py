"""Whether a forum takes a receipt as a link, which the bot learns by posting one."""

import logging
import re
from collections.abc import Iterable

from pbp.games.context import GameContext
from pbp.proofs.links import LINK_START, receipt_at
from pbp.store.tables import Reply
from pbp_adapters.errors import ForumError, LinksRefused, Rejected
from pbp_adapters.forum import Forum

_LINKS = "pbp.links"
_KEPT, _LOST, _LOST_THOUGH_ASKED = "kept", "lost", "lost though asked for"
_LINK = re.compile(rf"{re.escape(LINK_START)}[\w.-]+")

log = logging.getLogger(__name__)


def has_link(reply: Reply) -> bool:
    return LINK_START in reply.text


def checks_sent(replies: Iterable[Reply]) -> list[str]:
    """The check of the words of each that has left with a link."""
    links = (link for reply in replies if reply.sends for link in _LINK.findall(reply.text))
    return [receipt.seal.check for receipt in map(receipt_at, links) if receipt and receipt.seal]


def keeps_links(forum: Forum) -> bool:
    """False until one has been seen."""
    return forum.memory.get(_LINKS) == _KEPT


def loses_links(game: GameContext) -> bool:
    """A GM who then asks for links gets one more try."""
    learned = game.forum.memory.get(_LINKS)
    return learned == _LOST_THOUGH_ASKED or (learned == _LOST and game.config.receipts != "link")


def is_refusal_of_links(error: ForumError, is_trial: bool) -> bool:
    """A forum gives its reasons in its own language, so on trial any refusal of a post's words counts."""
    return isinstance(error, Rejected if is_trial else LinksRefused)


def note_kept(game: GameContext) -> None:
    if not loses_links(game):
        game.forum.memory[_LINKS] = _KEPT


def note_lost(game: GameContext, how: str) -> None:
    if not loses_links(game):
        log.warning("Game %s: the forum %s a receipt's link, so receipts are now text.", game.name, how)
        game.forum.memory[_LINKS] = _LOST_THOUGH_ASKED if game.config.receipts == "link" else _LOST
