"""docs/compatibility.md lists all that these tests pin."""

import re
import tomllib

from tests.releases.public.support import items, name_of
from tests.releases.public.test_commands import CHOICES, COMMANDS, JSON_KEYS, METRICS, ROUTES
from tests.releases.public.test_files import (
    BOT_OPTIONS,
    CONFIG_FILE,
    EVERY_FORUM,
    FORUM_KEYS,
    GAME,
    HOUSE_FILE,
    OPTIONS,
    PROFILE,
    SCRIPT,
    WRITING,
)
from tests.releases.public.test_python import ENTRY_POINTS, MEMBERS, MODULES
from tests.releases.public.test_verbs import VERBS
from tests.support import ROOT


def pinned_rows():
    """What each row of the page's tables must list."""
    profile, house = tomllib.loads(PROFILE), tomllib.loads(HOUSE_FILE)
    script, move = tomllib.loads(SCRIPT), house["moves"]["duel"]
    names = {owner: map(name_of, items(text)) for owner, text in (MODULES | MEMBERS).items()}
    words = ENTRY_POINTS | CHOICES | JSON_KEYS | {"Metrics": METRICS}
    keys = {
        "Top of the config": CONFIG_FILE + '\ndatabase_env = ""',
        "Every forum": 'kind = ""' + EVERY_FORUM,
        **FORUM_KEYS,
        "A game": GAME + "\noptions = {}",
        "Options of the bot": BOT_OPTIONS,
        **{f"Options of {system}": text for system, text in OPTIONS.items()},
    }
    return {
        **names,
        **{label: text.split() for label, text in words.items()},
        **{label: tomllib.loads(text) for label, text in keys.items()},
        **{f"pbp {name}": re.sub(r"=\S*", "", text).split() for name, text in COMMANDS.items()},
        **{f"Verbs of {system}": map(name_of, items(text)) for system, text in VERBS.items()},
        "Routes": items(ROUTES),
        "Top of a profile": profile,
        **{table: profile[table] for table in ("address", "selectors", "trouble", "reading", "activity")},
        "members": profile["members"],
        "inbox": profile["inbox"],
        "login reply edit whisper": profile["login"],
        "writing": [
            "markup",
            *profile["writing"],
            *tomllib.loads(WRITING["bbcode"]),
            "escaped",
            "less_than",
            "star",
        ],
        "Top of a script": script,
        "A post": script["post"][1],
        "Facts": [fact.replace("Anne.gold", "NAME.key") for fact in script["post"][1]["expect"]],
        "Top of a house file": house,
        "A value": house["values"]["nerve"],
        "A resource": house["resources"]["grit"],
        "A move": move,
        "An outcome": move["outcomes"]["hit"],
        "self target": move["self"],
        "An effect": ["name", "rounds"],
    }


def test_the_page_lists_what_is_pinned():
    page = (ROOT / "docs/compatibility.md").read_text(encoding="utf-8")
    listed = {
        re.sub(r"\(.*?\)|[][`,]", "", label): set(re.findall(r"`([^`]+)`", names))
        for label, names in re.findall(r"(?m)^\| (.+?) \| (`.+) \|$", page)
    }
    assert listed == {label: set(names) for label, names in pinned_rows().items()}
