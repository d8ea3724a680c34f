"""Every script under tests/scripts, and the samples."""

import tomllib

import pytest

from pbp.games.systems import system_names
from pbp.script.playing import play_script
from tests.support import ROOT, SHARED

OWN = sorted((ROOT / "tests/scripts").rglob("*.toml"))
SAMPLES = sorted((SHARED / "scripts").glob("*.toml"))
NOT_SHIPPED = {"dnd5e", "mafia", "quest"}


@pytest.mark.parametrize("path", OWN + SAMPLES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_script(path):
    script = tomllib.loads(path.read_text(encoding="utf-8"))
    if path in SAMPLES and script["system"] in NOT_SHIPPED - set(system_names()):
        pytest.skip(f"pbp has no system {script['system']}")
    played = list(play_script(path))
    assert len(played) == len(script["post"])
    # A refusal that no step expects would let a script pass without testing what it says.
    assert [each.step.text for each in played if not each.facts["ok"] and "ok" not in each.step.expect] == []
