"""A short season under every fault, and proof that its audit would notice harm."""

import os
import subprocess
import sys
from collections import Counter
from copy import copy
from dataclasses import replace
from pathlib import Path

import pytest

from tests.simulation import audit
from tests.simulation.faults import FAULTS
from tests.simulation.mixed_season import MixedSeason
from tests.simulation.people import Quest, Tale
from tests.simulation.site import Message

REPLAY = f"import sys, {__name__} as test; print(test.audit.digest(test.played(test.Path(sys.argv[1]))))"


def played(folder):
    season = MixedSeason(folder, seed=1, games=5)
    season.play(200, fault_rate=0.02)
    return season


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    return played(tmp_path_factory.mktemp("season"))


def test_every_fault_strikes_and_none_does_harm(season):
    assert season.faults.struck.keys() == set(FAULTS)
    assert audit.audit(season) == {}


def test_a_seed_gives_the_same_season_in_a_process_with_other_hashes(season, tmp_path):
    hashes = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    replay = subprocess.run(
        [sys.executable, "-c", REPLAY, tmp_path],
        env=os.environ | {"PYTHONHASHSEED": hashes},
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
    )
    assert replay.stdout.strip() == audit.digest(season), replay.stderr


def harms(season, check, people, *, posts=None, mailboxes=None, **expected):
    """What the check finds in one game, were these its posts, its messages or what its people asked for."""
    site = copy(people.site)
    site.mailboxes = site.mailboxes | (mailboxes or {})
    if posts:
        site.threads = site.threads | {people.game: replace(site.threads[people.game], shown=posts)}
    with season.database.reading() as db:
        found = check(db.ledger(people.game), site, replace(people.expected, **expected))
        return {harm for harm, _ in found}


def test_the_audit_notices_each_kind_of_harm(season):
    tale = max((each for each in season.people if isinstance(each, Tale)), key=lambda each: each.posts)
    rolls, posts = tale.expected.rolls, tale.site.shown(tale.game)
    last = tale.site.replies(tale.game)[-1]
    assert harms(season, audit.rolls, tale, rolls=rolls + Counter(["post:0"])) == {"lost"}
    assert harms(season, audit.rolls, tale, rolls=rolls - Counter([max(rolls)])) == {"rolled twice"}
    assert harms(season, audit.replies, tale, posts=posts[:1]) == {"unanswered"}
    assert "answered twice" in harms(season, audit.replies, tale, posts=posts * 2)

    message = Message(f"{tale.game} #2", "A hush.", is_noted=True)
    owed = Counter([("zed", "hush")])
    assert harms(season, audit.messages, tale, messages=owed) == {"unanswered"}
    assert harms(season, audit.messages, tale, mailboxes={"zed": [message] * 2}) == {"answered twice"}
    assert harms(season, audit.secrets, tale, mailboxes={"zed": [message]}, secrets={"hush": ()}) == {
        "leaked"
    }
    told = replace(last, html="A hush.")
    assert harms(season, audit.secrets, tale, posts=[*posts, told], secrets={"hush": ()}) == {"leaked"}

    assert harms(season, audit.proofs, tale, posts=[*posts, told]) == {"bad threads"}
    assert harms(season, audit.proofs, tale, old_export=['{"digest": ""}']) == {"bad ledgers"}

    quest = next(each for each in season.people if isinstance(each, Quest))
    vote = quest.expected.votes[0]
    with_one_more = replace(vote, choices=vote.choices | {"Zed": "Dig"})
    assert harms(season, audit.votes, quest, votes=[with_one_more]) == {"wrong counts"}
