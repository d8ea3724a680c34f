"""Votes in a game, and in a thread that `pbp tally` counts."""

from functools import partial

import pytest

from pbp.script.own_words import marks_in, own_words
from pbp.tally.counting import mafia_tally, quest_tally
from pbp.tally.showing import as_post
from pbp_adapters.posts import Post
from pbp_engine.flow.commands import LONGEST_COMMAND
from pbp_engine.systems.freeform import Freeform
from pbp_engine.systems.mafia import Mafia
from pbp_engine.systems.quest import Quest
from tests.fuzz.fuzzer import LONGEST_POST, words_in
from tests.fuzz.games import look_at, post
from tests.table.support import Tabletop

VOTERS = ["Annabel", "Bo77", "FrostyFinch", "Old Tom", "Zoë"]
QUEST = """\
[X] Knock|[X] Plan Dig Deep\n-[X] Buy shovels\n--[x] Two, at 1.5 gold|[X] Annabel
|[x] plan Bo77|[X] Plan Dig Deep|!vote Knock|!unvote
|[X][Weapon] Spear\n[X][Road] North|[1] Spear\n[2] Bow\n[#3] Zoë|[2][Road] South\n[1][Road] North|1. ☒ Knock
|[list][*][X] Climb[list][*][X] Slowly[/list][/list]|(x) Knock|[50%] Knock|~~[X] Knock~~"""
MAFIA = """\
**Vote: Bo**|VOTE: anabel for that|[b]Unvote, vote FF[/b]|[v]Old Tom[/v]|[unvote][/unvote]
|##vote zoe|!vote Frosty|**Unvote**|!unvote vote Tom
|I would vote: Bo if I could|**Vote: no lynch**|**Vote: Bo or Tom**|So, vote: @Bo77."""
POLL = '!vote left|!vote 2|[[vote back the way]]|!vote left, right|!unvote|[X] right|!vote "left" # why'
GAMES = {
    **{by: (Quest, f"!poll open {by}", QUEST) for by in ("plan", "block", "line", "ranked")},
    "mafia": (Mafia, f"!players {', '.join(VOTERS)}, Cy, Di, Ed, Flo, Gus\n!tale start", MAFIA),
    "poll": (Freeform, "!poll Which way? left, right, back the way we came", POLL),
}


def any_votes(fuzz, samples):
    samples = [sample.strip() for sample in samples.split("|")]
    texts = [fuzz.mangled(fuzz.choice(samples), words_in(*samples)) for _ in range(15)]
    longest = fuzz.choice((LONGEST_COMMAND, LONGEST_COMMAND, LONGEST_POST))
    texts += [*fuzz.choices(samples, k=5), fuzz.stretched(fuzz.choice(samples), longest)]
    return [(fuzz.choice(VOTERS), text) for text in fuzz.sample(texts, len(texts))]


@pytest.mark.parametrize("game", GAMES)
def test_votes_in_a_game(fuzz, game):
    system, opening, samples = GAMES[game]
    for _ in fuzz.rounds(1):
        table, votes = Tabletop(system()), any_votes(fuzz, samples)
        for voter in VOTERS if game == "poll" else ():
            assert post(table, voter, f'!join "{voter}"')
        assert post(table, "gm", opening)
        for vote in votes:
            with fuzz.trying(vote):
                post(table, *vote)
        with fuzz.trying(votes):
            look_at(table)
            post(table, "gm", "!tally\n!poll close")


@pytest.mark.parametrize("game", ["plan", "ranked", "mafia"])
def test_votes_in_any_thread(fuzz, game):
    for _ in fuzz.rounds(1):
        votes = any_votes(fuzz, GAMES[game][2])
        with fuzz.trying(votes):
            posts = [
                Post(
                    id=str(id), author=by, author_id=by, text=own_words(text), marked=partial(marks_in, text)
                )
                for id, (by, text) in enumerate(votes)
            ]
            tally = (
                mafia_tally(posts, [*VOTERS, *"ABCDE"]) if game == "mafia" else quest_tally(posts, game, None)
            )
            assert "Vote count" in as_post(tally, "phpbb")


@pytest.mark.parametrize("piece", ["#", "(", "\nvote: for nobody whom this game has ever heard of"])
def test_a_vote_is_found_after_any_long_run(fuzz, piece):
    table = Tabletop(Mafia())
    post(table, "gm", GAMES["mafia"][1])
    with fuzz.trying(piece):
        post(table, "Zoë", f"VOTE: {piece * (LONGEST_POST // len(piece))}x\nVOTE: Bo77")
    assert "Bo77 (1)" in table.say("gm", "!tally").text
