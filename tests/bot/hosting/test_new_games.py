"""`host`: who may begin a game, in which thread, and what becomes of it."""

import pytest
import typer

from pbp.bot.hosting.names import name_from
from pbp.cli.check import check
from pbp.games.approval import approve
from pbp.games.claiming import games_in
from pbp.games.listed import ListedGame
from pbp.store.erasure.forget import forget_player
from pbp.store.requests import Via
from pbp.store.tables import GameState
from pbp_adapters.posts import Account
from tests.bot.hosting.support import NOT_YOURS


def test_one_run_begins_the_game_answers_and_opens_the_thread(site):
    site.configure(forum='post_gap = "15s"')
    answer = site.ask("Nia", "host mire system=dnd5e name=Bog deadline=72h status_post=yes")
    assert "Your game is ready" in answer and "**bog**" in answer and "**dnd5e**" in answer
    assert "I am rolling" in site.replies("mire")[0] and site.rolls("bog") == []
    site.post("Ann", "!join Ash", "mire")
    site.post("Nia", "!tale start The mire", "mire")
    assert "in 3 days" in site.run("mire")[0]
    assert len(site.messages("Nia")) == 1 and site.games()["bog"].settings["status_post"] is True


@pytest.mark.parametrize("via", [Via.MESSAGE, Via.LOBBY, Via.DESK])
@pytest.mark.parametrize(
    ("hosting", "outcomes"),
    [
        ("anyone", {"Nia": GameState.RUNNING, "Robin": GameState.RUNNING, "Eve": NOT_YOURS}),
        ("approved", {"Nia": GameState.REQUESTED, "Robin": GameState.RUNNING, "Eve": NOT_YOURS}),
        ("off", dict.fromkeys(("Nia", "Robin", "Eve"), "Ask whoever runs the bot")),
    ],
)
def test_who_may_host_in_a_thread_that_nia_started(site, via, hosting, outcomes):
    site.configure(hosting, '[games.keep]\nforum = "home"\nthread = "keep"')
    for name, outcome in outcomes.items():
        thread = f"for-{name.lower()}"
        site.post("Nia", "Welcome.", thread)
        site.post("Eve", "I am here too.", thread)
        answer = site.ask(name, f"host {thread}", via)
        if isinstance(outcome, GameState):
            assert (site.games()[thread].state, site.games()[thread].owner) == (outcome, name.lower())
        else:
            assert outcome in answer and thread not in site.games()
        assert bool(site.replies(thread)) == (outcome == GameState.RUNNING)


def test_a_stranger_cannot_tell_one_closed_thread_from_another(site):
    site.ask("Nia", "host mire")
    site.post("Nia", "Staff only.", "locked")
    site.board.lock("locked")
    assert len({site.ask("Eve", f"host {thread}") for thread in ("mire", "locked", "nowhere", "lobby")}) == 1
    assert site.board.count("nowhere") == 0


def test_each_refusal_says_what_to_do_and_begins_nothing(site):
    site.post("Nia", "Closed.", "locked")
    site.board.lock("locked")
    (site.folder / "mine.toml").write_text('[moves.leap]\nroll = "1d6"\n')
    for text, says in {
        "host": "`host ADDRESS system=dnd5e`",
        "!host system=dnd5e": "`host ADDRESS system=dnd5e`",
        "!host mire dnd5e": "Each option takes an =",
        "host https://elsewhere.example/mire": "not a practice thread",
        "host https://practice.invalid/mi...": "cut short",
        "host locked": "is locked",
        "host mire system=dnd5": "Did you mean dnd5e?",
        "host mire system=mine.toml": "There is no system",
        "host mire system=../mine": "There is no system",
        "host mire system=house": "There is no system",
        "host mire dedline=72h": "Did you mean deadline?",
        "host mire deadline=soon": "deadline",
        "host mire also_read=keep": "thread add",
        "host mire reply_in=mire": "thread add",
        "host mire beacon_urls=http://relay.invalid": "only one address",
        "host mire gms=Eve": "gm add",
        "host mire name=../Up": "`name=up`",
        "host mire name=NUL": "`name=nul-2`",
        "host mire " + "a=b " * 600: "2,000 characters",
    }.items():
        site.wait(hours=2)
        assert says in site.ask("Nia", text), text
    assert site.games() == {}


def test_the_lobby_and_a_thread_with_a_game_are_not_free(site):
    site.configure(forum='[games.keep]\nforum = "home"\nthread = "keep"')
    assert "That is the lobby" in site.ask("Robin", "host lobby")
    assert "has a game already" in site.ask("Robin", "host keep")
    assert "name is taken" in site.ask("Nia", "host mire name=KEEP")
    site.board.whisper("Robin", "dicebot", "host mire")
    assert "has a game already" in site.ask("Nia", "host mire")
    assert sorted(site.games()) == ["keep", "mire"]


def test_a_thread_is_claimed_without_loading_any_games_rules(site, monkeypatch):
    site.configure(forum='[games.keep]\nforum = "home"\nthread = "keep"\nooc = "chat"')
    site.ask("Nia", "host mire")
    site.configure("approved", '[games.keep]\nforum = "home"\nthread = "keep"\nooc = "talk"')
    site.post("Nia", "Welcome.", "fen")
    site.ask("Nia", "host fen")
    [context] = site.contexts
    monkeypatch.delattr(ListedGame, "rules")
    with site.app.database.reading() as db:
        threads = map(context.forum.thread, ("mire", "fen", "talk", "chat"))
        assert [games_in(db, context, each) for each in threads] == [{"mire"}, {"fen"}, {"keep"}, set()]


def test_the_quota_counts_games_that_wait_or_are_paused_and_requests_that_come_together(site):
    site.configure("approved", "quota = 2")
    for thread in ("fen", "moor"):
        site.post("Nia", "Welcome.", thread)
    assert "may host 2 games" in site.ask("Nia", "host mire\nhost fen\nhost moor")
    with site.app.database.writing() as db:
        db.listings.change("mire", state=GameState.PAUSED)
    assert "may host 2 games" in site.ask("Nia", "host moor")
    with site.app.database.writing() as db:
        db.quotas("home").set(Account("nia", "Nia"), 3)
    assert "waits for an admin" in site.ask("Nia", "host moor")


def test_an_ended_game_frees_its_thread_and_quota_and_its_gm_can_take_it_up(site):
    site.configure(forum="quota = 1")
    site.ask("Nia", "host mire")
    for request, says, running in (
        ("host mire", "goes on", "mire"),
        ("host mire system=quest", "is ready", "mire-2"),
        ("host mire", "goes on", "mire-2"),
    ):
        site.post("Nia", "!game end", "mire")
        site.run()
        assert says in site.ask("Nia", request)
        assert [name for name, each in site.games().items() if each.state == GameState.RUNNING] == [running]
        site.post("Nia", "[[1d20]]", "mire")
        assert "1d20" in site.run("mire")[-1]


def test_games_go_on_after_hosting_is_switched_off(site):
    site.ask("Nia", "host mire")
    site.configure("off")
    site.post("Nia", "[[1d20]]", "mire")
    assert "1d20" in site.run("mire")[0] and site.signs_in(site.ask("Nia", "login"))


def test_whoever_asks_again_is_told_how_their_game_stands(site):
    site.configure("approved")
    assert "**mouse-guard**" in site.ask("Nia", "host mire System: Mouse Guard, deadline: 3 days")
    assert "still waiting" in site.ask("Nia", "host mire")
    with site.app.database.writing() as db:
        approve(db, "mire")
    assert "`!config OPTION=VALUE`" in site.ask("Nia", "host mire system=D&D 5e")


def test_whoever_began_a_game_stays_its_gm(site):
    site.ask("Nia", "host mire")
    for author, text in (("Eve", "Hello."), ("Nia", "!gm add Eve"), ("Eve", "!gm remove Nia")):
        site.post(author, text, "mire")
    assert "Nia began this game" in site.run("mire")[-1]


def test_forgetting_a_gm_erases_their_requests_and_their_ownership(site):
    site.ask("Nia", "host mire")
    with site.app.database.writing() as db:
        forget_player(db.ledger("mire"), [db.seats_of("practice", "nia")[0].number], [], None)
        assert db.requests.made_by("home", "nia") == []
    assert site.games()["mire"].owner is None


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("[IC] The Sunken Keep", "sunken-keep-2"),
        ("Zoë’s Straße / ../<b>", "zoes-strasse-b"),
        ("沈んだ城", "game"),
        ("CON", "con-2"),
        ("A very long title that goes on and on", "very-long-title-that"),
    ],
)
def test_a_name_is_made_from_the_title(title, name):
    assert name_from(title, {"sunken-keep"}) == name


def test_check_names_the_games_that_are_not_running(site, capsys):
    site.configure("approved", '[games.keep]\nforum = "home"\nthread = "keep"\ngms = ["Morgan"]')
    site.ask("Nia", "host mire")
    site.post("Morgan", "!game end")
    site.run()
    check(site.config)
    said = capsys.readouterr().out
    assert "Game mire: it waits for an admin" in said and "`pbp resume keep`" in said


def test_check_fails_a_hosted_game_that_was_played_with_another_key(site, capsys):
    site.ask("Nia", "host mire")
    (site.folder / "pbp.key").write_text("01" * 32)
    with pytest.raises(typer.Exit):
        check(site.config)
    assert "FAIL Game mire: it was played with another key" in capsys.readouterr().out
