"""A game whose posts are written as the manual quotes them."""

import re

from tests.bot.world import World

KEY = "03" * 32
PEOPLE = ("Morgan", "Alice", "Bob", "Carol")
JOINED = [("Alice", "!join Ash hp=10/10 str=3 dex=1"), ("Bob", "!join Birch hp=9/9 dex=2")]


class Table:
    """A bot on the practice forum. Its key decides the dice, so a page's examples come out the same."""

    def __init__(self, folder, before):
        self.world = World(folder)
        self.world.configure(forum='hosting = "anyone"')
        self.world.config.write_text('desk_url = "https://desk.example"\n' + self.world.config.read_text())
        (folder / "pbp.key").write_text(KEY)
        self.world.post("Morgan", "A new game.", "Blackwater")
        [self.worker], self.seen = self.world.start(), 0
        self.answers()
        for author, text in before:
            self.world.post(author, text)
        self.answers()

    def say(self, author, quote, *, is_private):
        text = re.sub(r"(?m)^> ?|`|\\$", "", quote)
        text = text.replace("https://forum.example/viewtopic.php?t=42", "Blackwater")
        if is_private:
            self.world.board.whisper(author, "dicebot", text)
        else:
            self.world.post(author, text)
        return self.answers()

    def answers(self):
        """The bot's new posts and messages, as the manual quotes them."""
        self.world.wait(1)
        self.worker.run_once(self.world.wait)
        board = self.world.board
        places = {f" {name} in private": board.inbox(name) for name in PEOPLE}
        places[""] = board.posts("keep") + board.posts("Blackwater")
        new = {
            message.id: f"> **dicebot** answers{place}:\n>\n{quoted(message.text)}"
            for place, messages in places.items()
            for message in messages
            if message.id > self.seen and message.author == "dicebot"
        }
        self.seen = board.newest()
        return [new[id] for id in sorted(new)]

    def close(self):
        self.world.app.database.close()


def quoted(markdown):
    """Its links lead nowhere, and its headings are bold so as not to be taken for the page's own."""
    text = re.sub(r"\]\([^)]*\)", "](#)", markdown.replace("\u200b", "").replace("\\>", ">"))
    text = re.sub(r"(?m)^#+ (.*)", r"**\1**", text).replace("  \n", "\\\n")
    return "".join(f"> {line}".rstrip() + "\n" for line in text.splitlines())
