"""What is wrong right now: told once, and kept for the GM to look up until it clears."""

import logging
from contextlib import suppress

from sqlmodel import col, delete, select

from pbp.bot.context import Installation
from pbp.errors import Failure
from pbp.store.tables import Trouble
from pbp_adapters.errors import ForumError

log = logging.getLogger(__name__)


def describe(subject: str, error: Exception) -> str:
    if isinstance(error, Failure | ForumError | OSError):
        text = str(error)
    else:
        log.debug("An unexpected error", exc_info=error)
        text = f"A fault in pbp itself ({type(error).__name__}: {error})."
    text = " ".join(text.split())
    return (
        text
        if text.casefold().startswith(subject.casefold())
        else f"{subject[0].upper()}{subject[1:]}: {text}"
    )


class Health:
    def __init__(self, installation: Installation) -> None:
        self._installation = installation
        self.troubles: dict[str, str] = {}  # that this process has met
        self.alerts = 0
        with installation.database.reading() as session:
            self._stored = set(session.exec(select(Trouble.subject)))

    def alert(self, subject: str, message: str) -> None:
        """Tell of something that went wrong and is over."""
        self.alerts += 1
        log.error("%s", describe(subject, Failure(message)))

    def report(self, subject: str, error: Exception) -> None:
        message = describe(subject, error)
        if self.troubles.get(subject) == message:
            return
        self.troubles[subject] = message
        self._stored.add(subject)
        log.error("%s", message)
        # The trouble may be the database itself.
        with suppress(Failure), self._installation.database.writing() as session:
            trouble = session.get(Trouble, subject) or Trouble(
                subject=subject, since=self._installation.clock()
            )
            trouble.message = message
            session.add(trouble)

    def clear(self, subject: str) -> None:
        if subject not in self._stored:
            return
        with self._installation.database.writing() as session:
            session.exec(delete(Trouble).where(col(Trouble.subject) == subject))
        self._stored.remove(subject)
        self.troubles.pop(subject, None)
        log.info("All is well again with %s.", subject)
