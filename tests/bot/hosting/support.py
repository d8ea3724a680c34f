"""A forum on which members may begin games."""

import re

from pbp.render.blocks import Renderer
from pbp.store.requests import Via
from pbp_adapters.posts import Account
from tests.bot.world import World

NO_GAME = """
{desk}
[forums.home]
kind = "practice"
poll = "60s"
hosting = "{hosting}"
lobby = "lobby"
admins = ["Robin"]
{forum}
"""


NOT_YOURS = "only a thread of this forum that you started"


class Site(World):
    """A forum with no game, on which Nia has started the thread `mire`."""

    def __init__(self, folder, database="pbp.db"):
        super().__init__(folder, database)
        self.post("Nia", "Welcome. [[1d20]]", "mire")

    def configure(self, hosting="anyone", forum="", desk='desk_url = "https://desk.example"'):
        self.config.write_text(NO_GAME.format(hosting=hosting, forum=forum, desk=desk))

    def messages(self, name):
        return [message.text for message in self.board.inbox(name)]

    def ask(self, name, text, via=Via.MESSAGE):
        """All that the bot answers there."""
        before = len(self.messages(name))
        if via == Via.LOBBY:
            self.post(name, text, "lobby")
            return "\n".join(self.run("lobby"))
        if via == Via.DESK:
            with self.app.database.writing() as db:
                asked = db.requests.ask("home", Account(name.lower(), name), text, via, self.now)
            self.run()
            assert len(self.messages(name)) == before
            with self.app.database.reading() as db:
                return str(Renderer().blocks(db.requests.get(asked.id).report))
        self.board.whisper(name, "dicebot", text)
        self.run()
        return "\n".join(self.messages(name)[before:]).replace("\\", "")

    def games(self):
        with self.app.database.reading() as db:
            return {each.game: each for each in db.listings.all()}

    def signs_in(self, message):
        with self.app.database.reading() as db:
            return db.sign_ins.owner_of_code(re.search(r"code=(\w+)", message)[1], self.now)
