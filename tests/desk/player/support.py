"""A game with a desk, and what a signed-in player does there."""

import re
from contextlib import contextmanager

from icalendar import Calendar

from tests.bot.world import World
from tests.desk.support import Client, desk_for, page_of


@contextmanager
def playing(folder, *posts, system="", options="", before=""):
    """Each post is `author: text`, or `author> text` in private."""
    folder.mkdir(exist_ok=True)
    world = World(folder)
    world.configure(system=system, options=f'deadline = "48h"\n{options}')
    world.config.write_text(before + world.config.read_text())
    world.run()
    say(world, *posts)
    with desk_for(world):
        yield world


def say(world, *posts):
    for post in posts:
        author, how, text = re.match(r"(\w+)([:>]) (.*)", post, re.DOTALL).groups()
        if how == ">":
            world.wait(61)
            world.board.whisper(author, "dicebot", text)
        else:
            world.post(author, text)
    return world.run()


def words(element):
    return " ".join(element.text_content().split())


def submit(client, page, button, **typed):
    [pressed] = page.xpath("//button[. = $label]", label=button)
    form = next(pressed.iterancestors("form"))
    fields = {}
    for name, value in form.form_values():
        fields.setdefault(name, []).append(value)
    fields |= {pressed.get("name"): pressed.get("value")} if pressed.get("name") else {}
    return client.post(form.action.partition("#")[0], **fields | typed)


def tried(client, text):
    return page_of(client.press("/play-command/keep", "Try it", text=text))


def send_in_private(client, text):
    return submit(client, tried(client, text), "Send it in private")


def public_page(world):
    with world.desk_database.reading() as db:
        return Client(world.address).page(db.ledger("keep").players_path)


def subscribe(client, button="Get a calendar address"):
    address = page_of(client.press("/play/keep", button)).get_element_by_id("address").text
    return address[address.index("/calendar/") :]


def deadlines(world, path):
    events = Calendar.from_ical(Client(world.address).get(path).content).events
    return {str(event["summary"]): event.start for event in events}
