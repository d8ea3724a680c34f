"""Sending what waits in the outbox, each reply once."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

from pbp.bot.link_support import has_link, is_refusal_of_links, keeps_links, loses_links, note_lost
from pbp.bot.send.claims import Claim
from pbp.bot.send.outbox import LEARNED_LIMIT, Outbox, max_length
from pbp.bot.send.waits import Waits, targets_of
from pbp.games.context import App, GameContext
from pbp.games.forums import SHORTEST_POST
from pbp.proofs.links import markers_of
from pbp.store.tables import Delivery, Reply
from pbp_adapters import errors
from pbp_adapters.forum import Forum
from pbp_adapters.posts import Sent

_WHISPER_PAUSE = timedelta(hours=1)
_LOOK_UP_AGAIN = timedelta(minutes=5)
_TRIALS_OF_A_LINK = 2
REFUSALS = (errors.NotAllowed, errors.NotFound, errors.Rejected, errors.Unsupported, errors.Blocked)
_SETBACKS = (*REFUSALS, errors.Unreadable, errors.TooLong)  # which put a reply behind those for other places

log = logging.getLogger(__name__)


class ReplySender:
    """One for each forum, since the gap between posts is the forum's."""

    def __init__(self, app: App, forum: Forum) -> None:
        self._database, self._clock, self._forum = app.database, app.clock, forum
        self.waits = Waits(forum, app.clock)
        self._signer = app.signer

    @property
    def ready(self) -> bool:
        return self.waits.gap_ends <= self._clock()

    def soonest(self, replies: Sequence[Reply]) -> tuple[datetime, Reply] | None:
        """The one that may go soonest, and when. Of equals, the first."""
        timed = ((self.waits.end_of(*targets_of(reply)), reply) for reply in replies)
        return min(timed, key=lambda pair: pair[0], default=None)

    def prepare(self, game: GameContext, reply: Reply) -> bool:
        """False if it must not go as it is."""
        with self._meeting_setbacks(game, reply):
            return self._prepare(game, reply)
        return False

    def deliver(self, game: GameContext, claim: Claim) -> bool:
        """True if the forum took it, and does not hold it for a moderator."""
        # While other games' replies were sent, `pbp forget` may have rewritten it.
        with self._database.reading() as db:
            if not db.replies(game.name).is_claimed(claim.reply):
                return False
        with self._meeting_setbacks(game, claim.reply):
            return self._deliver(claim)
        return False

    @contextmanager
    def _meeting_setbacks(self, game: GameContext, reply: Reply) -> Iterator[None]:
        """Raises only the errors that no wait or rewriting can meet."""
        try:
            yield
        except errors.TooFast as error:
            its_kind, its_place, _ = targets_of(reply)
            self.waits.start(its_place if error.only_here else its_kind, error)
        except _SETBACKS as error:
            if isinstance(error, errors.TooLong) and self._shorten(game, reply):
                return
            if has_link(reply) and is_refusal_of_links(error, not keeps_links(self._forum)):
                note_lost(game, "refused a post with")
            elif reply.under and isinstance(error, errors.NotFound):
                self._rewrite(game, reply, None)
            elif reply.to_seat:
                self.waits.start(targets_of(reply)[2], error, _WHISPER_PAUSE * (reply.refusals + 1))
            else:
                raise
        except (errors.Unreachable, errors.BadSettings) as error:
            if not reply.to_seat:
                raise
            self.waits.start(targets_of(reply)[0], error)

    def _prepare(self, game: GameContext, reply: Reply) -> bool:
        if reply.sends and not reply.to_seat and self._is_held(reply):
            with self._database.writing() as db:
                db.replies(game.name).hold(reply)
            return False
        if reply.to_seat and not self._is_known(game, reply, reply.to_seat):
            return False
        if reply.sends >= _TRIALS_OF_A_LINK and has_link(reply) and not keeps_links(self._forum):
            note_lost(game, "dropped a post with")
        if has_link(reply) and loses_links(game):
            self._rewrite(game, reply, reply.under)
            return False
        return True

    def _is_known(self, game: GameContext, reply: Reply, seat: int) -> bool:
        """Someone who was enrolled by name is looked up. If that fails, their messages wait."""
        with self._database.reading() as db:
            seats = db.seats(game.name, game.site)
            if not seats.is_enrolled(seat):
                return True
            name = seats[seat].name
        found = None
        with suppress(*REFUSALS, errors.Unreadable):
            found = self._forum.account_named(name)
        with self._database.writing() as db:
            seats = db.seats(game.name, game.site)
            if found:
                seats.claim(found)
            if not seats.is_enrolled(seat):
                return True
        unknown = errors.NotFound(f"I cannot write to {name} until they post in the thread, or write to me.")
        self.waits.start(targets_of(reply)[1], unknown, _LOOK_UP_AGAIN)
        return False

    def _deliver(self, claim: Claim) -> bool:
        reply, thread, account, subject = claim
        try:
            if not reply.to_seat:
                sent = self._forum.reply(thread, reply.text, under=reply.under)
            else:
                sent = self._forum.whisper(account, subject, reply.text) if account else Sent()
        except errors.FateUnknown as error:
            log.warning("Game %s: %s The reply is sent again only if it does not appear.", reply.game, error)
            self._settle(reply, Delivery.UNSURE)
            return False
        except errors.ForumError as error:
            self._settle(reply, Delivery.WAITING, is_refused=isinstance(error, _SETBACKS))
            raise
        name, targets = reply.game, targets_of(reply)
        self.waits.end(*targets)
        facts = {"game": name, "entry": reply.last}
        log.info("Game %s: sent a %s, up to entry #%s.", name, targets[0].write, reply.last, extra=facts)
        if sent.held and reply.to_seat:
            log.warning("Game %s: a private message is held until a moderator approves it.", name)
        accepted = Delivery.DELIVERED if reply.to_seat else Delivery.ACCEPTED
        self._settle(reply, Delivery.HELD if sent.held else accepted)
        return not sent.held

    def _is_held(self, reply: Reply) -> bool:
        """The answer that said so may have been lost."""
        with self._database.reading() as db:
            row = db.threads[reply.thread]
        held = self._forum.held_posts(row.thread, row.cursor)
        return any(str(marker) == reply.marker for post in held for marker in markers_of(post))

    def _settle(self, reply: Reply, state: Delivery, *, is_refused: bool = False) -> None:
        # If this is lost, a post that was accepted stays unsure, and is looked for all the same.
        with self._database.writing(synced=state != Delivery.ACCEPTED) as db:
            db.replies(reply.game).settle(reply, state, self._clock(), is_refused=is_refused)
        if state != Delivery.WAITING:
            self.waits.keep_gap()

    def _shorten(self, game: GameContext, reply: Reply) -> bool:
        """Learn the forum's limit. False if the reply is as short as it can be made."""
        if len(reply.text) <= SHORTEST_POST:
            return False
        limit = min(max(len(reply.text) * 2 // 3, SHORTEST_POST), max_length(self._forum))
        self._forum.memory[LEARNED_LIMIT] = str(limit)
        self._rewrite(game, reply, reply.under)
        with self._database.writing() as db:
            for rewritten in db.replies(game.name).undelivered(reply.thread):
                if (rewritten.to_seat, rewritten.text) == (reply.to_seat, reply.text):
                    rewritten.refusals, rewritten.sent_at = reply.refusals + 1, self._clock()
                    return False
        return True

    def _rewrite(self, game: GameContext, reply: Reply, under: str | None) -> None:
        with self._database.writing() as db:
            outbox = Outbox(self._signer, db.ledger(game.name), game, db.seats(game.name, game.site))
            outbox.rewrite(reply, reply.thread, under)
