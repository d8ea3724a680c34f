"""Sending the answers to requests, each once."""

import logging
from datetime import datetime, timedelta

from pbp.bot.backoff import AT_ONCE, NEVER
from pbp.bot.send.sender import REFUSALS
from pbp.bot.send.waits import Target, Waits, Write
from pbp.games.context import App, ForumContext, site_of
from pbp.games.signing_in import why_no_login
from pbp.render.blocks import Renderer, printable
from pbp.store import reports
from pbp.store.requests import Notice, Request, Via
from pbp.store.sign_ins import LINK_LASTS, Person, new_sign_in_link
from pbp.store.tables import Delivery
from pbp.store.transaction import Transaction
from pbp_adapters import errors
from pbp_adapters.document import Bold, Mention, Paragraph, Small
from pbp_adapters.posts import Thread
from pbp_engine.values.report import Address, Report
from pbp_engine.values.text import defuse, without_tags

MOST_TRIES = 3
_PAUSE = timedelta(minutes=5)  # after the forum has turned one down
_NO_WAY_IN = (("I could not send you a private message. Let me write to you, and ask again.",),)
_RENDERER = Renderer(command=printable, safe=lambda text: without_tags(printable(text)))

log = logging.getLogger(__name__)


class NoticeSender:
    def __init__(self, app: App, context: ForumContext, waits: Waits) -> None:
        self._app, self._context, self._forum, self._waits = app, context, context.forum, waits
        self._database, self._clock = app.database, app.clock

    def next_notice(self) -> tuple[datetime, Notice] | None:
        """The one that may go soonest, and when, but for the gap between posts."""
        with self._database.reading() as db:
            timed = [(self._time_of(notice), notice) for notice in db.notices.of(self._context.name)]
        return min((pair for pair in timed if pair[0] < NEVER), key=lambda pair: pair[0], default=None)

    def _time_of(self, notice: Notice) -> datetime:
        if notice.state == Delivery.UNSURE:
            return NEVER if notice.in_lobby and self._context.lobby else AT_ONCE
        tried_at = notice.tried_at if notice.tried_at and notice.tried_at <= self._clock() else AT_ONCE
        pause_ends = tried_at + _PAUSE if notice.tries and not notice.in_lobby else AT_ONCE
        return max(pause_ends, *(self._waits.end_of(target) for target in _targets(notice)))

    def send(self, notice: Notice) -> None:
        lobby = self._context.lobby if notice.in_lobby else None
        is_private = not notice.in_lobby and self._forum.traits.private_messages
        # A private message cannot be read back. No secret is lost with one of these, so it never goes twice.
        if notice.state == Delivery.UNSURE or notice.tries >= MOST_TRIES or (notice.in_lobby and not lobby):
            self._drop(notice)
        elif is_private or lobby:
            self._deliver(notice, lobby)
        else:
            self._move_to_lobby(notice)

    def _deliver(self, notice: Notice, lobby: Thread | None) -> None:
        tries, (kind, place) = notice.tries, _targets(notice)
        with self._database.writing() as db:
            # Written down first: after a crash, nobody knows whether it left.
            if not db.notices.change(notice, state=Delivery.UNSURE, tries=tries + 1, tried_at=self._clock()):
                return
            request = db.requests.get(notice.request)
            report = self._link(db, notice) if notice.with_link else reports.load(notice.report)
        assert request
        try:
            if lobby:
                under = request.post if self._forum.traits.threaded else None
                sent = self._forum.reply(lobby, self._post(notice, report), under=under)
            else:
                subject = f"{'Your link' if notice.with_link else 'About a game'} ({notice.mark})"
                sent = self._forum.whisper(
                    notice.reader, subject, self._forum.write(_RENDERER.blocks(report))
                )
        except errors.FateUnknown:
            self._waits.keep_gap()
        except (*REFUSALS, errors.Unreadable, errors.TooLong) as error:
            self._put_back(notice, tries + 1)
            if lobby:
                self._waits.start(place, error, _PAUSE)
                raise
            log.warning("Forum %s: an answer could not be sent in private. %s", self._context.name, error)
            if _was_asked_in_lobby(request, notice):
                self._move_to_lobby(notice)
        except errors.ForumError as error:
            self._put_back(notice, tries)
            if not isinstance(error, errors.TooFast):
                self._waits.start(place, error)
                raise
            self._waits.start(place if error.only_here else kind, error)
        else:
            self._waits.end(kind, place)
            self._waits.keep_gap()
            if not lobby or sent.held or self._forum.traits.stores_accepted:
                self._drop(notice)

    def _link(self, db: Transaction, notice: Notice) -> Report:
        if why_not := why_no_login(self._app, self._forum):
            return ((why_not,),)
        person = Person(self._context.name, notice.name, site_of(self._forum), notice.account)
        url = new_sign_in_link(db, str(self._app.sign_in_url), person, self._clock())
        lasts = f"The link works once, for {LINK_LASTS.seconds // 60} minutes. Show it to nobody."
        where = "" if self._app.desk_url else " It opens only on the computer that the bot runs on."
        return ((Address("Sign in to the desk", url),), (lasts + where,))

    def _post(self, notice: Notice, report: Report) -> str:
        name = defuse(notice.name)
        reader = Mention(notice.reader) if name == notice.name else Bold(name)
        first, *rest = (_RENDERER.line(line) for line in report if isinstance(line, tuple))
        lines = ((reader, " · ", *first), *rest, (Small(f"Answer {notice.mark}"),))
        return self._forum.write([Paragraph(lines)])

    def _move_to_lobby(self, notice: Notice) -> None:
        """Only what its reader would have been told there. All else is on the desk."""
        with self._database.writing() as db:
            request = db.requests.get(notice.request)
            if not (request and _was_asked_in_lobby(request, notice)):
                db.notices.drop(notice)
                return
            report = reports.dump(_NO_WAY_IN) if notice.with_link else notice.report
            db.notices.change(notice, in_lobby=True, with_link=False, report=report, tries=0)

    def _put_back(self, notice: Notice, tries: int) -> None:
        with self._database.writing() as db:
            db.notices.change(notice, state=Delivery.WAITING, tries=tries)

    def _drop(self, notice: Notice) -> None:
        with self._database.writing() as db:
            db.notices.drop(notice)


def _was_asked_in_lobby(request: Request, notice: Notice) -> bool:
    """By the notice's own reader, and not by someone whose request an admin is told of."""
    return request.via == Via.LOBBY and request.account == notice.account


def _targets(notice: Notice) -> tuple[Target, Target]:
    """Its kind of write, and its place: the lobby, or its reader."""
    if notice.in_lobby:
        return Target(Write.REPLY), Target(Write.REPLY, place=0)
    return Target(Write.MESSAGE), Target(Write.MESSAGE, place=0, entry=notice.id)
