"""The TOML files that people write: house systems, scripts, configs and profiles."""

import json
import re
import tomllib

import pytest

from pbp.config.profiles import read_profile
from pbp.config.settings import load_config
from pbp.errors import OperationError, UsageError
from pbp.games.assembly import assemble
from pbp.games.systems import LARGEST_FILE, shipped_files
from pbp.script.playing import play_script
from pbp_adapters.detect.saved import saved_page
from pbp_adapters.errors import ForumError
from pbp_engine.systems.house import BadSystem, HouseSystem
from tests.fuzz.fuzzer import words_in
from tests.fuzz.games import look_at, post
from tests.support import ROOT
from tests.table.support import Tabletop
from tests.web.test_engines import page_of

SCRIPT = """\
system = "freeform"
gms = ["gm"]
options = { deadline = "mon,thu 20:00", timezone = "UTC+2", posts_count = true }
[[post]]
by = "alice"
text = '''
!join Ash hp=5/5
[[1d6]]'''
faces = [3]
expect = { total = 3, Ash.hp = 5, "turn.waiting" = [] }
[[post]]
by = "gm"
private = true
text = "!tale start The ford"
[[post]]
after = "5d"
says = ["Ash passes"]
"""
# With the keys that the example has only as comments.
CONFIG = re.sub(r"(?m)^# (\w+ = )", r"\1", (ROOT / "config.example.toml").read_text("utf-8")).replace(
    'password_env = "HOME_PASSWORD"', 'password = "x"'
)


def any_file(fuzz, sample, longest=LARGEST_FILE):
    """Most are still TOML, so that they reach the checks of what they say."""
    spares, luck = words_in(*re.findall(r'"([^"\n]*)"', sample)), fuzz.random()
    if luck < 0.05:
        return fuzz.stretched(sample, longest)
    if luck < 0.35:
        return fuzz.mangled(sample, spares)
    table = fuzz.altered(tomllib.loads(sample), spares)
    return "\n".join(f"{inline(key)} = {inline(value)}" for key, value in table.items())


def inline(value):
    """Many times as quick as `tomlkit.dumps`."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{inline(key)} = {inline(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(inline, value))}]"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str | bool) else repr(value)


@pytest.mark.parametrize("name", shipped_files())
def test_a_house_file_is_refused_with_its_line_or_can_be_played(fuzz, name):
    sample = shipped_files()[name].read_text("utf-8")
    for _ in fuzz.rounds(4):
        text = any_file(fuzz, sample)
        with fuzz.trying(text):
            try:
                system = HouseSystem("x", text)
            except BadSystem as error:
                assert re.fullmatch(r"line [1-9]\d*: .+", str(error))
                continue
            table = Tabletop(system)
            post(table, "alice", f"!{system.example}")
            post(table, "gm", "!npc Bo\n!tale start X")
            for verb in fuzz.choices(system.verbs, k=3):
                typed = re.sub(r"\[.*|\|\S+", "", verb.usages[0]).replace("NAME", "Bo")
                post(table, "alice", f"!help {verb.name}\n!{re.sub('[A-Z]{3,}|N$', '2', typed)}")
            look_at(table)


def test_scripts(fuzz, tmp_path):
    file = tmp_path / "script.toml"
    for text in (SCRIPT, *(any_file(fuzz, SCRIPT) for _ in fuzz.rounds(30))):
        file.write_text(text, "utf-8")
        with fuzz.trying(text, *[OperationError] * (text != SCRIPT)):
            list(play_script(file))


def test_configs(fuzz, tmp_path):
    file = tmp_path / "config.toml"
    for text in (CONFIG, *(any_file(fuzz, CONFIG) for _ in fuzz.rounds(40))):
        file.write_text(text, "utf-8")
        with fuzz.trying(text, *[UsageError] * (text != CONFIG)):
            assemble(load_config(file))


@pytest.mark.parametrize("kind", ["phpbb", "xenforo"])
def test_profiles(fuzz, tmp_path, kind):
    file = tmp_path / "profile.toml"
    sample = (ROOT / f"adapters/pbp_adapters/web/profiles/{kind}.toml").read_text("utf-8")
    for _ in fuzz.rounds(8):
        file.write_text(text := any_file(fuzz, sample), "utf-8")
        with fuzz.trying(text, UsageError, ForumError):
            saved_page(page_of(kind).encode(), kind, read_profile(file))
