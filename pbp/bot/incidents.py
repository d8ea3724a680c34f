"""What is wrong right now: told once, and kept for the GM to look up until it clears."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from sqlmodel import Session, col, delete, select

from pbp.bot.send.sender import ReplySender
from pbp.errors import OperationError
from pbp.games.assembly import ForumContext
from pbp.games.context import App, GameContext
from pbp.store.seats import Seats
from pbp.store.tables import Heartbeat, Incident
from pbp_adapters.document import Paragraph
from pbp_adapters.errors import ForumError

SILENCE = timedelta(minutes=5)
_LASTING = timedelta(hours=1)

log = logging.getLogger(__name__)


def describe(subject: str, error: Exception) -> str:
    if isinstance(error, OperationError | ForumError | OSError):
        text = str(error)
    else:
        log.debug("An unexpected error", exc_info=error)
        text = f"A fault in pbp itself ({type(error).__name__}: {error})."
    text = " ".join(text.split())
    named = text.casefold().startswith(subject.casefold())
    return text if named else f"{subject[0].upper()}{subject[1:]}: {text}"


def is_alive(session: Session, forum: str, now: datetime) -> bool:
    """Whether some copy of the bot is at work on the forum."""
    beat = session.get(Heartbeat, forum)
    return beat is not None and now - beat.at < SILENCE


def drop_stale_troubles(installation: App, venues: Sequence[ForumContext]) -> None:
    """Those of games and forums that have left the config would never clear."""
    present = {f"game {game.name}" for venue in venues for game in venue.campaigns}
    present |= {f"forum {venue.name}" for venue in venues}
    with installation.database.writing() as session:
        for trouble in session.exec(select(Incident)).all():
            if not {trouble.subject, trouble.subject.rpartition("'s ")[0]} & present:
                session.delete(trouble)


class Health:
    def __init__(self, installation: App) -> None:
        self._installation = installation
        self.troubles: dict[str, str] = {}  # that this process has met
        self.alerts = 0
        self.reload()

    def reload(self) -> None:
        """Another process may have left troubles for this one to clear."""
        with self._installation.database.reading() as session:
            self._stored = set(session.exec(select(Incident.subject)))

    def has(self, subject: str) -> bool:
        return subject in self._stored

    def alert(self, subject: str, message: str) -> None:
        """Tell of something that went wrong and is over."""
        self.alerts += 1
        log.error("%s", describe(subject, OperationError(message)), extra={"subject": subject})

    def report(self, subject: str, error: Exception) -> None:
        message = describe(subject, error)
        if self.troubles.get(subject) == message:
            return
        self.troubles[subject] = message
        self._stored.add(subject)
        log.error("%s", message, extra={"subject": subject})
        # The trouble may be the database itself.
        with suppress(OperationError), self._installation.database.writing() as session:
            trouble = session.get(Incident, subject) or Incident(
                subject=subject, since=self._installation.clock()
            )
            trouble.message = message
            session.add(trouble)

    def tell_gm(self, campaign: GameContext, courier: ReplySender, *subjects: str) -> None:
        """A GM may never see the log, so a trouble that lasts is worth one private message."""
        database, forum = self._installation.database, campaign.forum
        if not (forum.traits.private_messages and courier.ready):
            return
        lasting = select(Incident).where(
            col(Incident.subject).in_(subjects),
            ~col(Incident.told),
            Incident.since <= self._installation.clock() - _LASTING,
        )
        with suppress(OperationError, ForumError):
            with database.writing() as session:
                if not (trouble := session.exec(lasting).first()):
                    return
                trouble.told = True
                seats = Seats(session, campaign.name, campaign.site)
                gm = next(filter(None, map(seats.account, sorted(seats.gms(campaign.gms)))), None)
            if gm:
                forum.whisper(
                    gm, f"{campaign.name} needs you", forum.write([Paragraph(((trouble.message,),))])
                )
                courier.keep_gap()

    def clear(self, subject: str) -> None:
        if not self.has(subject):
            return
        with self._installation.database.writing() as session:
            session.exec(delete(Incident).where(col(Incident.subject) == subject))
        self._stored.remove(subject)
        self.troubles.pop(subject, None)
        log.info("All is well again with %s.", subject, extra={"subject": subject})
