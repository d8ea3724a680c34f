"""The demos roll real dice, so they must read well whatever those show."""

import tomllib

import pytest

from pbp.systems import load_system
from tests.support import ROOT
from tests.table.support import Tabletop


@pytest.mark.parametrize("system", ["catthulhu", "white-branch"])
@pytest.mark.parametrize("face", range(1, 7))
def test_nothing_is_refused(system, face):
    table = Tabletop(load_system(system, ROOT))
    table.dice = lambda request, tag: lambda sides: face
    for post in tomllib.loads((ROOT / f"pbp/demo/games/{system}.toml").read_text(encoding="utf-8"))["post"]:
        reply = table.say("gm" if post["by"] == "Morgan" else post["by"], post["text"])
        assert reply["ok"], reply.text
    assert {drawn for event in table.ledger if event.draw for drawn in event.draw.faces} == {face}
