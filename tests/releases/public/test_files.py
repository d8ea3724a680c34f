"""Files. Each is given with every key that it may have."""

import re

import pytest

from tests.releases.public.test_python import ENTRY_POINTS

CONFIG_FILE = 'database = "pbp.db"\nkey_file = "pbp.key"\ndesk_url = "https://desk.example"'
GAME = 'forum = "home"\nthread = "keep"\nsystem = "freeform"\ngms = ["Morgan"]'
BOT_OPTIONS = """
also_read = ["talk"]
ooc = ["chat"]
reply_in = "dice"
status_post = true
receipts = "link"
beacon = "none"
beacon_urls = ["https://relay.example"]
"""
OPTIONS = {
    "every game": """
        deadline = "mon,thu 20:00"
        remind = "6h"
        grace = "2h"
        timezone = "Europe/London"
        posts_count = true
        dialect = "avrae"
        tags = ["[roll]", "[dice]", "[[", "!", "/"]
        summary = "phase"
        npc_numbers = "hidden"
        count_every = "12h"
    """,
    "freeform": "open_sheets = true",
    "catthulhu": "scratches = 4",
    "magical-girl": """
        damage = "width"
        support = "width"
        several_turns = 2
        killing_blows = 2
        cripple = 2
        duplicate_drain = 2
        wind = 2
        elusive = 5
        critical = 3
    """,
    "mafia": 'majority = false\ntie = "random"\nprod = "24h"',
    "quest": "open_sheets = true",
    "mouse-guard": "edition = 2",
    "white-branch": 'banned_runes = ["death"]',
    "witch-quest": "witch_spells = { glow = 2 }\ncat_spells = { purr = 1 }",
}
EVERY_FORUM = """
url = "https://forum.example"
username = "dicebot"
password = "secret"
poll = "60s"
request_gap = "1s"
post_gap = "15s"
resend_after = "2m"
max_length = 2000
read_direct_messages = false
hosting = "off"
lobby = ""
admins = ["Robin"]
quota = 5
"""
FORUM_KEYS = {
    "phpbb mybb smf spirit xenforo vbulletin invision custom": """
        cookie = "session=secret"
        user_agent = "Firefox"
        timezone = "Europe/Berlin"
        day_first = true
        profile = "skin.toml"
        selectors = { body = ".text" }
    """,
    "nodebb": 'token = "secret"',
    "discourse": 'api_key = "secret"\nuser_api_key = "secret"',
    "xenforo-api": 'api_key = "secret"\nuser_id = 7',
    "discord": 'token = "secret"',
    "reddit": """
        client_id = "secret"
        client_secret = "secret"
        refresh_token = "secret"
        oauth_url = "https://api.example"
        reddit_url = "https://tokens.example"
    """,
    "practice": 'file = "other.db"',
}
SELECTORS = """
    post id body author author_id time signature hidden quote code ignore title own_address next previous
    position page_numbers section locked clock footer message member guest account_id account_name
    same_author page_number unloaded read_only
"""
TROUBLES = "locked too_fast too_long blocked not_found not_allowed closed rejected"
FORM = """
url = "form"
form = "form"
fields = { a = "b" }
omit = ["preview"]
wait = 1
done = '#p(\\d+)'
held = "held"
"""
LISTING = 'url = "list"\nrow = "li"\nid = "@id"\nlatest = "time"'
WRITING = {
    "bbcode": """
        link = "[url={url}]{text}[/url]"
        header_cell = "[th]{}[/th]"
        cell = "[td]{}[/td]"
        code = "[icode]{}[/icode]"
        code_look = "{}"
        literal = "[nobbc]{}[/nobbc]"
        note = "[size=85]{}[/size]"
        colour = "[color={colour}]{text}[/color]"
    """,
    "markdown": 'link = "[{text}]({url})"\nescaped = "*_"\nless_than = "&lt;"\nstar = "&#42;"\nhtml = true',
    "html": "",
}


def selecting(keys):
    return "\n".join(f'{key} = ".{key}"' for key in keys.split())


PROFILE = f"""
name = "Tavern"
max_length = 8000
merge_minutes = 5
account_cookie = 'user=(\\d+)'
[address]
patterns = ['thread/(?P<id>\\d+)']
path = "thread/{{thread}}"
first_page = "{{path}}"
page = "{{path}}?start={{page}}"
post = "{{path}}#p{{post}}"
by_offset = true
offset = 'start=(\\d+)'
post_patterns = ['post/(?P<id>\\d+)']
find_post = "post/{{post}}"
other = {{ pattern = '(?P<path>old/(?P<id>\\d+))', page = "{{path}}/{{page}}", post = "{{path}}#{{post}}" }}
[selectors]\n{selecting(SELECTORS)}
[trouble]\n{selecting(TROUBLES)}
[reading]
from_markdown = true
smilies = {{ "smile.png" = ":)" }}
replaced = {{ "×" = "x" }}
[activity]\n{LISTING}
[members]
url = "members?name={{name}}"
{selecting("row id name")}
[inbox]\n{LISTING}
{selecting("last_page folder full subject")}
message_url = "message/{{id}}"
conversations = true
selectors = {{ body = ".message" }}
[login]{FORM}[reply]{FORM}[edit]{FORM}[whisper]{FORM}
[writing]
bold = "{{}}"
italic = "{{}}"
strike = ""
heading = "{{}}"
paragraph = "{{}}"
line_break = "\\n"
tables = true
fold = "{{title}}{{body}}"
small = "{{}}"
mention = "{{id}}{{name}}{{slug}}{{text}}"
breaker = "\\u200b"
"""
PAGE = """<html><body><div class="post"><i class="id">1</i><i class="author">Alice</i>
<div class="body">!roll 1d6</div></div></body></html>"""
SCRIPT = """
system = "mine.toml"
gms = ["gm"]
options = { deadline = "48h" }

[[post]]
by = "gm"
text = "!npc Bosun\\n!tale start Mutiny"

[[post]]
by = "alice"
text = "!join Anne\\n!duel nerve Bosun dc=8"
private = false
after = "1h"
faces = [3, 4]
says = ["Steel rings."]
says_not = ["parried"]
whispers = []
[post.expect]
ok = true
total = 8
outcome = "hit"
"turn.round" = 1
"turn.phase" = "plan"
"turn.paused" = false
"turn.waiting" = ["Anne"]
"Anne.gold" = 1
"""
HOUSE_FILE = """
title = "Pirates"
example = "join Anne"
health = "grit"
values = { nerve = { start = 1, least = -1, most = 3 }, cutlass = "1d6", gold = 0, ship = "" }
derived = { guard = "7 + @nerve" }
resources = { grit = { most = "10 + @nerve", start = 9, refill = "long" }, rum = 2 }
phases = { plan = "players", brawl = "everyone", guards = "npcs", story = "gm" }

[moves.duel]
about = "Cross blades."
action = false
gm = false
phases = ["plan"]
choose = ["nerve", "gold"]
numbers = { dc = 12 }
cost = { rum = 1 }
roll = "2d6 + @chosen"
roll_under = false
assist = 1
text = "Steel rings."
target.damage = "@total - @target.guard"

[moves.duel.self]
damage = 1
heal = 1
gain.gold = 1
lose.rum = 1
set.nerve = 2
effect = { name = "Merry", rounds = 2, nerve = 1 }

[moves.duel.outcomes]
hit = { at_least = "@dc", at_most = 20, natural = [7, 12], text = "A hit.", self.heal = 1, target.damage = 1 }
parried = {}
"""


def config(forums="", game=GAME, options="", top=CONFIG_FILE):
    home = '[forums.home]\nkind = "practice"\nrequest_gap = "0s"'
    return f"{top}\n{home}\n{forums}\n[games.keep]\n{game}\n[games.keep.options]\n{options}"


@pytest.fixture
def accepts(run, monkeypatch):
    """Only the practice forum has a game, so `pbp check` reads the others' keys and makes no request."""
    monkeypatch.setenv("PBP_SECRET", "session=secret")
    monkeypatch.setenv("PBP_DATABASE", "pbp.db")

    def accepts(text, **files):
        status, output = run("check", config=text, **files)
        assert status == 0, output

    return accepts


def test_config_keys(accepts):
    accepts(config(options=BOT_OPTIONS + OPTIONS["every game"]))
    accepts(config(game=GAME + BOT_OPTIONS, top='database_env = "PBP_DATABASE"'))


@pytest.mark.parametrize("system", [name for name in OPTIONS if name != "every game"])
def test_options(accepts, system):
    accepts(config(game=GAME.replace("freeform", system), options=OPTIONS[system] + OPTIONS["every game"]))


@pytest.mark.parametrize("kind", ENTRY_POINTS["pbp.adapters"].split())
def test_forum_keys(accepts, run, kind):
    [own] = [keys for kinds, keys in FORUM_KEYS.items() if kind in kinds.split()]
    table = f'[forums.other]\nkind = "{kind}"{EVERY_FORUM}{own}'
    accepts(config(table), skin=PROFILE)
    accepts(config(re.sub(r' = ".*secret"', '_env = "PBP_SECRET"', table)))
    assert run("check", config=config(f"{table}\nunknown = 1"))[0] == 2


@pytest.mark.parametrize("markup", WRITING)
def test_profile_keys(accepts, run, markup):
    table = f'[forums.other]\nkind = "custom"{EVERY_FORUM}profile = "skin.toml"'
    profile = f'{PROFILE}markup = "{markup}"\n{WRITING[markup]}'
    accepts(config(table), skin=profile)
    assert run("check", skin=f"unknown = 1\n{profile}")[0] == 2


def test_script_and_house_file_keys(run):
    status, output = run("play", "game.toml", game=SCRIPT, mine=HOUSE_FILE)
    assert status == 0, output
