import re

import pytest

from pbp.proofs.receipts import Marker
from pbp.store.erasure.forget import _clean
from pbp.store.erasure.quotations import quotations_in, without
from pbp.store.erasure.traces import Traces
from pbp.store.tables import PostRow
from pbp_adapters.errors import Unreachable
from pbp_engine.values.report import Cite, Grid, Quoted, Roll, Strong, Title
from tests.audit.support import call, exports, logged, play
from tests.bot.test_delivery import mend, replying
from tests.table.skirmish import Skirmish
from tests.verify.support import check, honest, kinds

TABLE = ("Zelphine: !join Ash hp=9/9", "Bob: !join Birch hp=9/9", "Morgan: !tale start The ford")


def traces(world, word):
    """Every place that still holds a word."""
    places = exports(world) | {"log": call(world, "log", "keep")}
    for file in world.folder.glob("pbp.db*"):
        if file.is_file():
            places[file.name] = file.read_bytes().decode("latin-1")
    return {
        place: found[0]
        for place, text in places.items()
        if (found := re.search(f"({word}).{{0,80}}", text, re.I))
    }


def goes_on(world):
    """The fold is the state, the chain verifies, and nothing is read back in or taken for an edit."""
    before = world.entries()
    world.wait(hours=2)
    world.post("Bob", "!roll 1d6")
    assert "1d6 →" in world.run()[-1]
    assert [entry["kind"] for entry in world.entries()[len(before) :] if entry["kind"] != "clock"] == ["roll"]


# Each of Zelphine's last posts, and what then repeats its words.
SPREAD = {
    "a label, in the summary": ("[roll=Quokka]1d20[/roll]", ["Morgan: !next", "Morgan: !next"]),
    "an action": ("!act chase the quokka", ["Bob: !pass", "Morgan: !next", "Morgan: !next"]),
    "a standing order": (
        "!order act guard the quokka",
        ["Bob: !sheet Ash", "Zelphine: !order clear", "Morgan: !undo"],
    ),
    "a queue": ("!queue act feed the quokka", ["Zelphine: !queue pass", "Morgan: !next", "Morgan: !next"]),
    "a macro": ("!macro hop roll 1d6 # quokka leap", ["Zelphine: !hop", "Morgan: !next"]),
    "a proposal": ('!propose set Ash goal="find the quokka"', ["Morgan: !approve Ash", "Bob: !sheet Ash"]),
    "a secret": ("!secret roll 1d20 # quokka", ["Bob: !secret roll 1d4"]),
    "a revealed secret": ("!secret pick quokka, wombat", ["Morgan: !reveal"]),
    "a quotation": ("I once met a quokka by the ford.", ["Bob: > met a quokka by the\n\nNo!"]),
}


@pytest.mark.parametrize(("text", "later"), SPREAD.values(), ids=SPREAD)
def test_a_post_is_erased_from_all_that_repeats_it(world, text, later):
    post = play(world, *TABLE, f"Zelphine: {text}", *later)[len(TABLE)]
    rolls = [entry["draws"] for entry in logged(world) if "draws" in entry]
    assert traces(world, "quokka").keys() & {"log", "markdown"}
    call(world, "forget", "keep", "--post", post)
    goes_on(world)
    assert traces(world, "quokka") == {}
    assert [entry["draws"] for entry in logged(world) if "draws" in entry][:-1] == rolls


def test_the_vote_that_closed_a_poll_outlasts_a_forgotten_voter(world):
    play(world, *TABLE, "Morgan: !poll Which way? left, right", "Zelphine: !vote left", "Bob: !vote 2")
    call(world, "forget", "keep", "--player", "Zelphine")
    world.post("Bob", "!tally")
    assert "“right” (1): Bob" in world.run()[-1]
    assert "zelphine" not in call(world, "log", "keep", "--json").lower()
    goes_on(world)


def test_a_reply_is_erased_however_many_entries_it_covers():
    def is_blanked(*erased):
        reply = PostRow(own=True, text=f"A quokka.\n{Marker(10, 2_000, '0' * 64)}", html="", tags=[])
        _clean(reply, Traces(), erased)
        return not reply.text

    assert all(is_blanked(seq) for seq in (10, 1_500, 2_000)) and not is_blanked(9, 2_001)


def test_a_label_without_letters_is_erased_from_the_summary(world):
    post = play(world, *TABLE, "Zelphine: !act 555-0199", "Morgan: !next", "Morgan: !next")[len(TABLE)]
    assert "555-0199" in call(world, "log", "keep", "--kind", "turn")
    call(world, "forget", "keep", "--post", post)
    assert "555-0199" not in call(world, "log", "keep")


def test_a_player_is_erased_from_everywhere(new_world):
    world = new_world
    world.configure(options="status_post = true")
    world.post("Zelphine", "Before the bot came, a quokka.")
    world.run()
    *_, edited = play(world, *TABLE, "Zelphine: An old quokka. [roll=Quokka]2d6[/roll]")
    world.board.edit(edited, "A new quokka. [roll=Quokka again]3d6[/roll]")
    world.board.whisper("Zelphine", "dicebot", "!secret roll 1d8 # private quokka")
    play(
        world,
        "Bob: Well done, Zelphine! @zelphine\n\n!act thank Zelphine",
        "Morgan: !seat Birch zelphine\n!seat Birch bob\n!next",
    )
    assert "Erased 3 posts" in call(world, "forget", "keep", "--player", "@ZELPHINE")
    assert traces(world, "quokka|zelphine") == {}
    goes_on(world)
    assert traces(world, "quokka|zelphine") == {}
    assert re.search(r"\(forgotten\).*\n    Ash · 2d6 → \(\d, \d\) = \d+", call(world, "log", "keep"))
    assert "Well done, (forgotten)!" in exports(world)["html"]


def test_other_peoples_words_and_secrets_stay(world):
    play(
        world, *TABLE, "Zelphine: [roll=Swim]1d20[/roll]\n!secret roll 1d4", "Morgan: !npc Wolf hp=7/7 hidden"
    )
    play(world, "Bob: [roll=Swim]1d20[/roll]\n!secret roll 1d4\n!order act swim")
    call(world, "forget", "keep", "--player", "Zelphine")
    assert "Birch · “Swim”" in call(world, "log", "keep", "--player", "Bob")
    world.post("Morgan", "!reveal all\n!reveal Wolf\n!sheet Birch")
    [reply] = world.run()
    assert re.findall("seat . and “(.*)”", "\n".join(world.receipts()[-1].lines)) == [
        "(forgotten)",
        "secret roll 1d4",
    ]
    assert (reply.count("1d4 →"), "hp 7/7" in reply, "“act swim”" in reply) == (2, True, True)
    world.entries()


def test_a_quoted_order_is_erased_though_its_reader_typed_the_same_words(world):
    play(world, *TABLE, "Zelphine: !order act swim", "Bob: I would never act swim.\n\n!sheet Ash")
    assert "“act swim”" in call(world, "log", "keep", "--player", "Bob")
    call(world, "forget", "keep", "--player", "Zelphine")
    assert "swim" not in call(world, "log", "keep")


def test_a_quotation_is_found_in_any_span_and_by_its_marks_alone():
    def report(theirs, flattened):
        roll = Roll((Strong(f"Ash: {flattened}"), " “mine”"))
        return (Title(flattened), Grid(("Who",), (((theirs, Cite("#3", 3)),),)), (roll, Quoted(flattened)))

    said = report(Quoted("“a”", seat=2), "“b”")
    assert [quoted.text for quoted in quotations_in(said)] == ["“b”", "“a”", "“b”", "“mine”", "“b”"]
    erased = without(said, lambda quoted: quoted.seat == 2 or quoted.text == "“b”")
    assert erased == report(Quoted("“(forgotten)”"), "“(forgotten)”")


def test_a_forgotten_gm_leaves_hidden_numbers_and_the_game_in_place(world):
    play(world, *TABLE, "Morgan: !gm add Bob\n!table Pets quokka, quokka cub")
    world.board.whisper("Morgan", "dicebot", '!npc "Old Wolf" hp=7/7 fear="a large quokka" hidden')
    play(world, "Zelphine: !table Pets")
    call(world, "forget", "keep", "--player", "Morgan")
    assert traces(world, "quokka") == {}
    world.post("Bob", '!reveal "Old Wolf"')
    assert "hp 7/7" in world.run()[-1]
    world.entries()


def test_an_erased_sealed_action_is_played_as_a_pass(new_world, monkeypatch):
    world = new_world
    monkeypatch.setattr("pbp.games.listed.load_system", lambda *_: Skirmish())
    world.run()
    play(world, "Zelphine: !join Ash nerve=1", "Bob: !join Birch nerve=1", "Morgan: !combat start")
    world.board.whisper("Zelphine", "dicebot", "!strike Birch # quokka")
    assert "sealed" in world.run()[0]
    call(world, "forget", "keep", "--player", "Zelphine")
    assert traces(world, "quokka|strike Birch") == {}
    world.post("Bob", "!pass")
    assert "Ash passes." in world.run()[0]
    world.entries()


def test_an_unsent_reply_is_written_again_with_only_the_dice(world):
    posts = ("Zelphine: [roll=Quokka]2d6[/roll]", "Bob: [roll=Wombat]1d4[/roll]")
    unsent(world, *posts, "Carol: [roll=For Zelphine]1d8[/roll]", "Bob: [[1d10]]")
    call(world, "forget", "keep", "--player", "Zelphine")
    assert traces(world, "quokka|zelphine") == {}
    [reply] = world.run()
    assert ("2d6 →" in reply, "Bob · “Wombat”" in reply, "Quokka" in reply) == (True, True, False)
    assert honest(world).rolls == 4


def unsent(world, *posts):
    """Plays them while the forum takes no reply. Returns their ids."""
    world.tamper = replying(Unreachable("No answer."), stores=False)
    ids = [world.post(*post.split(": ", 1)) for post in posts]
    assert world.attempt()
    mend(world)
    world.wait(hours=1)
    return ids


@pytest.mark.parametrize("name", ["Zelphine", "Zel*phine"])
@pytest.mark.parametrize("post", ["Morgan: !tale start The ford", "Bob: !sheet Ash"])
def test_an_unsent_reply_that_only_names_them_is_sealed_again(world, name, post):
    play(world, f"{name}: !join Ash hp=9/9", "Bob: !join Birch hp=9/9")
    unsent(world, post)
    call(world, "forget", "keep", "--player", name)
    [reply] = world.run()
    assert ("phine" in reply, "(forgotten)" in reply) == (False, True)
    honest(world)


def test_a_tag_keeps_its_fingerprint_if_only_the_prose_beside_it_is_redacted(world):
    _, post = unsent(world, "Zelphine: [[1d6]]", "Bob: Well done, Zelphine.\n\n[[1d20+2]]")
    call(world, "forget", "keep", "--player", "Zelphine")
    world.run()
    world.board.edit(post, "Well done, Zelphine.\n\n[[1d4]]")
    assert kinds(check(world).faults) == ["changed"]


def test_a_running_bots_journal_is_emptied(world):
    [worker] = world.start()
    post = world.post("Zelphine", "[roll=Quokka]2d6[/roll]")
    worker.run_once(world.wait)
    assert "pbp.db-wal" in traces(world, "quokka")
    call(world, "forget", "keep", "--post", f"https://practice.invalid/keep#p{post}")
    assert traces(world, "quokka") == {}


@pytest.mark.parametrize(
    ("arguments", "says"),
    [([], "either"), (["--player", "Bop"], '"Bob"'), (["--post", "99"], "no post")],
)
def test_a_mistake_erases_nothing(world, arguments, says):
    play(world, "Bob: [roll=Quokka]1d6[/roll]")
    assert says in call(world, "forget", "keep", *arguments, code=2)
    assert "Quokka" in call(world, "log", "keep")
