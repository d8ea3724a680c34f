"""One forum's games as they are now: those of the config file, and those that were begun on the forum."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pbp.config.settings import THREAD_KEYS, Config
from pbp.errors import UsageError
from pbp.games.assembly import assemble, claim_threads, game_context
from pbp.games.context import ForumContext, GameContext
from pbp.games.listed import ListedGame
from pbp.store.database import Database, is_current, open_database
from pbp.store.tables import GameState, Listing
from pbp.store.transaction import Transaction


class GameList:
    def __init__(self, context: ForumContext) -> None:
        self.context = context
        self.games: list[GameContext] = []  # in any state
        self.faults: dict[str, UsageError] = {}  # of the games that are left out
        self._version: tuple[int, int] | None = None
        self._loaded: dict[str, tuple[int, GameContext]] = {}  # each with its listing's revision

    def follow(self, database: Database) -> bool:
        """True if anything may have changed."""
        if self._version is None:
            with database.writing() as db:
                self._list_file_games(db)
        with database.reading() as db:
            if (version := db.listings.version()) == self._version:
                return False
            self.load(db.listings.all())
        self._version = version
        return True

    def load(self, listings: Sequence[Listing]) -> None:
        self.games, self.faults = [], {}
        readers: dict[tuple[str, str], str] = {}
        for name, in_file, listing in self._oldest_claims_first(listings):
            try:
                game = self._game(name, in_file, listing)
                if game.config.state != GameState.ENDED:
                    claim_threads(readers, game)
                self.games.append(game)
            except UsageError as mistake:
                self.faults[name] = mistake

    def _oldest_claims_first(
        self, listings: Sequence[Listing]
    ) -> Iterator[tuple[str, GameContext | None, Listing | None]]:
        """The forum refuses a name or thread that the file has, so in a clash the file came second."""
        by_name = {listing.game: listing for listing in listings}
        for listing in listings:
            if not listing.from_file and listing.forum == self.context.name:
                yield listing.game, None, listing
        for game in self.context.games:
            yield game.name, game, by_name.get(game.name)

    def _game(self, name: str, in_file: GameContext | None, listing: Listing | None) -> GameContext:
        if in_file and listing and not listing.from_file:
            raise UsageError(
                "a game that was begun on a forum has this name, so the config's game of that name "
                "is not played. Give that one another name."
            )
        if in_file and not (listing and listing.revision):
            return in_file
        assert listing
        if name not in self._loaded or self._loaded[name][0] != listing.revision:
            settings = ListedGame.of(in_file.config if in_file else None, listing)
            game = game_context(name, settings, self.context.forum, self.context.folder)
            self._loaded[name] = listing.revision, game
        return self._loaded[name][1]

    def _list_file_games(self, db: Transaction) -> None:
        listings, forum = {listing.game: listing for listing in db.listings.all()}, self.context.name
        for game in self.context.games:
            if not (listing := listings.get(game.name)):
                db.listings.add(Listing(game=game.name, forum=forum, from_file=True))
            elif listing.from_file and listing.forum != forum:
                # Threads that its GM added are on the forum that it has left.
                kept = {key: value for key, value in listing.settings.items() if key not in THREAD_KEYS}
                db.listings.change(game.name, forum=forum, settings=kept)


def assemble_with_listed(config: Config) -> list[ForumContext]:
    """For commands that only look once. Games that cannot be loaded are left out."""
    contexts = assemble(config)
    if not is_current(config):
        return contexts
    with open_database(config).reading() as db:
        listings = db.listings.all()
    lists = [GameList(context) for context in contexts]
    for each in lists:
        each.load(listings)
    return [replace(each.context, games=each.games) for each in lists]
