"""A desk on a free port, beside a bot that works only when the test lets it."""

import re
from contextlib import contextmanager
from functools import partial

import lxml.html
import requests

from pbp.config.settings import load_config
from pbp.desk.listening import listening
from pbp.desk.server import invite, open_desk
from pbp.store.database import open_database
from pbp.store.sign_ins import Person, new_sign_in_link
from tests.bot.world import World

HOSTILE = "<img src=x onerror=alert(1)>"
OTHER_GAME = '[games."mire/2"]\nforum = "home"\nthread = "mire"\ngms = ["Nia"]'


@contextmanager
def world_with_desk(folder, location="pbp.db"):
    world = World(folder, location)
    world.configure(options='deadline = "48h"', more=OTHER_GAME)
    world.run()
    world.post("Alice", "!join Ash hp=9/9\n[roll=Swim]1d20[/roll]")
    world.post(HOSTILE, f'!join Birch motto="{HOSTILE}"\n!act {HOSTILE}')
    world.post("Morgan", "!tale start The ford")
    world.board.whisper("Morgan", "dicebot", "!npc Wolf hp=777500 hidden\n!secret roll 1d37+888000 # ambush")
    world.run()
    with desk_for(world):
        yield world


@contextmanager
def desk_for(world, *more_routers):
    database, said = open_database(load_config(world.config)), []
    config = partial(load_config, world.config)
    with listening("127.0.0.1", 0) as server:
        open_desk(server, database, config, None, clock=world.clock, more=more_routers)
        world.address, world.desk_database = f"http://127.0.0.1:{server.port}", database
        invite(database, config(), world.address, said.append)
        world.links = dict(re.findall(r"(\w+) \(.*\n +(\S+)", "\n".join(said)))
        yield
    database.close()


def login_link(world, name, forum="home"):
    """As the bot would send it for `login`."""
    with world.desk_database.writing() as db:
        person = Person(forum, name, "practice", name.casefold())
        return new_sign_in_link(db, world.address, person, world.now)


def signed_in_as(world, name, forum="home"):
    client = Client(world.address)
    client.post("/sign-in", token=login_link(world, name, forum)).raise_for_status()
    return client


def page_of(answer):
    return lxml.html.fromstring(answer.text)


class Client:
    def __init__(self, address, link=None):
        self._address, self._session = address, requests.Session()
        self._session.trust_env = False
        if link:
            self._session.get(link, timeout=30).raise_for_status()

    @property
    def cookies(self):
        return self._session.cookies

    def get(self, path, **options):
        return self._session.get(self._address + path, timeout=30, **options)

    def page(self, path):
        answer = self.get(path)
        answer.raise_for_status()
        return page_of(answer)

    def post(self, path, headers=None, files=None, **fields):
        return self._session.post(self._address + path, fields, headers=headers, files=files, timeout=30)

    def press(self, path, button, **typed):
        [form] = self.page(path).xpath("//form[.//button[. = $label]]", label=button)
        return self.post(form.action, **dict(form.fields) | typed)
