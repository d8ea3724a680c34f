"""The list of games: those of the config file, and those that were begun on a forum."""

from collections.abc import Sequence
from typing import Any

from sqlmodel import col, func, select

from pbp.store.rows import Rows
from pbp.store.statements import Select, prepared
from pbp.store.tables import GameRow, GameState, Listing, ThreadRow


class Listings(Rows):
    def get(self, game: str, *, lock: bool = False) -> Listing | None:
        return self._session.get(Listing, game, lock=lock)

    def all(self) -> Sequence[Listing]:
        return self._session.exec(select(Listing).order_by(col(Listing.game)))

    def owned_by(self, forum: str, account: str) -> Sequence[Listing]:
        return self._session.exec(select(Listing).filter_by(forum=forum, owner=account))

    def yet_to_join(self, forum: str, site: str) -> dict[str, str]:
        """The thread's address, for each game that was asked for on the forum and has no thread there yet."""
        joined = select(ThreadRow.game).filter_by(site=site, active=True)
        hosted = select(Listing.game, Listing.settings).filter_by(forum=forum, from_file=False)
        waiting = hosted.where(Listing.state != GameState.ENDED, col(Listing.game).not_in(joined))
        return {game: settings["thread"] for game, settings in self._session.exec(waiting)}

    def names_in_use(self) -> set[str]:
        """A game that ended before it had begun gives its name back."""
        in_use = select(Listing.game).where(col(Listing.from_file) | (Listing.state != GameState.ENDED))
        return {*self._session.exec(in_use), *self._session.exec(select(GameRow.name))}

    def change(self, game: str, **values: Any) -> None:
        """So that every copy of the bot notices. `settings` is replaced whole."""
        listing = self._session.get_one(Listing, game, lock=True)
        listing.sqlmodel_update({**values, "revision": listing.revision + 1})
        self._session.flush()

    def version(self) -> tuple[int, int]:
        """It differs after any change. A listing is never removed, since its name stays taken."""
        count, revisions = self._session.exec(_totals()).one()
        return count, int(revisions or 0)


@prepared
def _totals() -> Select[int, int]:
    return select(func.count(), func.sum(Listing.revision))
