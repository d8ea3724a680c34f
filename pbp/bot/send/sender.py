"""Sending what waits in the outbox, each reply once."""

import logging
from datetime import datetime, timedelta

from sqlmodel import case, col, func, select, update

from pbp.bot.send.outbox import LEARNED_LIMIT, Outbox, max_length, undelivered
from pbp.games.context import App, GameContext, site_of
from pbp.games.forums import SHORTEST_POST
from pbp.store.ledger import Ledger
from pbp.store.seats import Seats
from pbp.store.tables import Delivery, GameRow, Reply, ThreadRow
from pbp_adapters import errors
from pbp_adapters.forum import Forum
from pbp_adapters.posts import Sent, Thread

_READY_AT = "pbp.next_post"
_FIRST_PAUSE = timedelta(seconds=10)
_WHISPER_PAUSE = timedelta(hours=1)
_TRIES_IN_LINE = 3  # after which a private message lets later ones by
REFUSALS = (errors.NotAllowed, errors.NotFound, errors.Rejected, errors.Unsupported, errors.Blocked)
_SETBACKS = (*REFUSALS, errors.Unreadable, errors.TooLong)  # which put a reply behind those for other places

log = logging.getLogger(__name__)


class ReplySender:
    """One for each forum, since the gap between posts is the forum's."""

    def __init__(self, installation: App, forum: Forum) -> None:
        self._database, self._clock, self._forum = installation.database, installation.clock, forum
        self._rebuffs = 0

    @property
    def ready_at(self) -> datetime:
        """Remembered between runs, so that runs from cron keep the gap too."""
        saved = self._forum.memory.get(_READY_AT)
        return datetime.fromisoformat(saved) if saved else self._clock()

    @property
    def ready(self) -> bool:
        return self.ready_at <= self._clock()

    def next_reply(self, game: str) -> Reply | None:
        """A reply whose fate is unknown holds back those behind it, so that they stay in order."""
        hopeless = col(Reply.to_seat).is_not(None) & (col(Reply.refusals) >= _TRIES_IN_LINE)
        queue = (col(Reply.thread), col(Reply.under), col(Reply.to_seat), case((hopeless, col(Reply.id))))
        order = (col(Reply.first), col(Reply.id))
        queued = (
            select(col(Reply.id), func.row_number().over(partition_by=queue, order_by=order).label("place"))
            .join(ThreadRow)
            .where(ThreadRow.site == site_of(self._forum), ThreadRow.active)
            .where(Reply.game == game, col(Reply.state).in_((Delivery.WAITING, Delivery.UNSURE)))
            .subquery()
        )
        heads = select(Reply).where(
            col(Reply.id).in_(select(queued.c.id).where(queued.c.place == 1)), Reply.state == Delivery.WAITING
        )
        with self._database.reading() as session:
            return next(filter(self._may_go, session.exec(heads.order_by(col(Reply.refusals), *order))), None)

    def send(self, campaign: GameContext, reply: Reply) -> None:
        try:
            self._deliver(campaign, reply)
        except errors.TooFast as error:
            self._rebuffs += 1
            usual = max(self._forum.settings.post_gap, _FIRST_PAUSE) * 2 ** min(self._rebuffs - 1, 6)
            self._pause(error.wait or usual)
        except _SETBACKS as error:
            if isinstance(error, errors.TooLong) and self._shorten(campaign, reply):
                return
            if reply.under and isinstance(error, errors.NotFound):
                self._rewrite(campaign, reply, None)
            elif not reply.to_seat:
                raise
            elif not reply.refusals:
                log.warning("Game %s: a private message waits, and is in `pbp log`. %s", campaign.name, error)

    def keep_gap(self) -> None:
        if self._forum.settings.post_gap:
            self._pause(self._forum.settings.post_gap)

    def _may_go(self, reply: Reply) -> bool:
        if not (reply.to_seat and reply.sent_at):
            return True
        return self._clock() >= reply.sent_at + _WHISPER_PAUSE * reply.refusals

    def _deliver(self, campaign: GameContext, reply: Reply) -> None:
        # Written down first: after a crash, nobody knows whether it left.
        with self._database.writing() as session:
            # By its text too: `pbp forget` may have rewritten it, and SQLite gives out an id again.
            claim = update(Reply).filter_by(
                id=reply.id, state=reply.state, sends=reply.sends, text=reply.text
            )
            # A copy that has just lost the forum's lock may still be at work.
            if not session.exec(
                claim.values(state=Delivery.UNSURE, sent_at=self._clock(), sends=reply.sends + 1)
            ).rowcount:
                return
            thread = session.get_one(ThreadRow, reply.thread)
            to = (
                Seats(session, campaign.name, campaign.site).account(reply.to_seat) if reply.to_seat else None
            )
        try:
            if not reply.to_seat:
                sent = self._forum.reply(Thread(thread.forum_id, thread.url), reply.text, under=reply.under)
            else:
                sent = (
                    self._forum.whisper(to, f"{campaign.name} #{reply.first}", reply.text) if to else Sent()
                )
        except errors.FateUnknown as error:
            log.warning(
                "Game %s: %s The reply is sent again only if it does not appear.", campaign.name, error
            )
            self._settle(reply, Delivery.UNSURE)
        except errors.ForumError as error:
            refusals = reply.refusals + isinstance(error, _SETBACKS)
            self._settle(reply, Delivery.WAITING, sends=reply.sends, refusals=refusals)
            raise
        else:
            self._rebuffs = 0
            facts = {"game": campaign.name, "entry": reply.last}
            log.info("Game %s: sent a reply, up to entry #%s.", campaign.name, reply.last, extra=facts)
            if sent.held:
                log.warning("Game %s: a reply is held until a moderator approves it.", campaign.name)
            accepted = Delivery.DELIVERED if reply.to_seat else Delivery.ACCEPTED
            self._settle(reply, Delivery.HELD if sent.held else accepted)

    def _settle(self, reply: Reply, state: Delivery, **counts: int) -> None:
        erased = {"text": ""} if state == Delivery.DELIVERED else {}
        sent = update(Reply).where(col(Reply.id) == reply.id, col(Reply.state) == Delivery.UNSURE)
        with self._database.writing() as session:
            session.exec(sent.values(state=state, sent_at=self._clock(), **counts, **erased))
        if state != Delivery.WAITING:
            self.keep_gap()

    def _pause(self, length: timedelta) -> None:
        self._forum.memory[_READY_AT] = (self._clock() + length).isoformat()

    def _shorten(self, campaign: GameContext, reply: Reply) -> bool:
        """Learn the forum's limit. False if the reply is as short as it can be made."""
        if len(reply.text) <= SHORTEST_POST:
            return False
        limit = min(max(len(reply.text) * 2 // 3, SHORTEST_POST), max_length(self._forum))
        self._forum.memory[LEARNED_LIMIT] = str(limit)
        self._rewrite(campaign, reply, reply.under)
        same = undelivered(reply.game).filter_by(thread=reply.thread, to_seat=reply.to_seat, text=reply.text)
        with self._database.writing() as session:
            if unchanged := session.exec(same).first():
                unchanged.refusals, unchanged.sent_at = reply.refusals + 1, self._clock()
        return not unchanged

    def _rewrite(self, campaign: GameContext, reply: Reply, under: str | None) -> None:
        with self._database.writing() as session:
            ledger = Ledger(session, session.get_one(GameRow, campaign.name))
            Outbox(ledger, campaign, Seats(session, campaign.name, campaign.site)).rewrite(
                reply, reply.thread, under
            )
