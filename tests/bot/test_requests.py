"""`host` and `login`, by private message, in the lobby and from the desk."""

import re
from dataclasses import replace

import pytest
import typer

from pbp.bot.hosting.names import name_from
from pbp.cli.check import check
from pbp.errors import UsageError
from pbp.games.approval import approve, refuse
from pbp.games.changes import resume_game
from pbp.games.claiming import games_in
from pbp.games.listed import ListedGame
from pbp.render.blocks import Renderer
from pbp.store.copying import fill
from pbp.store.database import Database
from pbp.store.erasure.forget import forget_player
from pbp.store.requests import Via
from pbp.store.tables import GameState
from pbp_adapters import errors
from pbp_adapters.posts import Account
from pbp_engine.commands.tags import find_tags
from tests.bot.world import World, words

NO_GAME = """
{desk}
[forums.home]
kind = "practice"
poll = "60s"
hosting = "{hosting}"
lobby = "lobby"
admins = ["Robin"]
{forum}
"""
NOT_YOURS = "only a thread of this forum that you started"


class Crash(BaseException):
    pass


class Site(World):
    """A forum with no game, on which Nia has started the thread `mire`."""

    def __init__(self, folder, database="pbp.db"):
        super().__init__(folder, database)
        self.post("Nia", "Welcome. [[1d20]]", "mire")

    def configure(self, hosting="anyone", forum="", desk='desk_url = "https://desk.example"'):
        self.config.write_text(NO_GAME.format(hosting=hosting, forum=forum, desk=desk))

    def messages(self, name):
        return [message.text for message in self.board.inbox(name)]

    def ask(self, name, text, via=Via.MESSAGE):
        """All that the bot answers there."""
        before = len(self.messages(name))
        if via == Via.LOBBY:
            self.post(name, text, "lobby")
            return "\n".join(self.run("lobby"))
        if via == Via.DESK:
            with self.app.database.writing() as db:
                asked = db.requests.ask("home", Account(name.lower(), name), text, via, self.now)
            self.run()
            assert len(self.messages(name)) == before
            with self.app.database.reading() as db:
                return str(Renderer().blocks(db.requests.get(asked.id).report))
        self.board.whisper(name, "dicebot", text)
        self.run()
        return "\n".join(self.messages(name)[before:]).replace("\\", "")

    def games(self):
        with self.app.database.reading() as db:
            return {each.game: each for each in db.listings.all()}

    def signs_in(self, message):
        with self.app.database.reading() as db:
            return db.sign_ins.owner_of_code(re.search(r"code=(\w+)", message)[1], self.now)


@pytest.fixture
def site(tmp_path):
    site = Site(tmp_path)
    site.run()
    return site


def without_messages(forum):
    forum.traits = replace(forum.traits, private_messages=False)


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


@pytest.mark.parametrize(
    ("hosting", "desk", "signed_in"),
    [("anyone", True, "Ann Eve Robin"), ("off", True, "Ann Robin"), ("anyone", False, "")],
)
def test_who_may_sign_in(site, hosting, desk, signed_in):
    site.configure(
        hosting, '[games.keep]\nforum = "home"\nthread = "keep"', 'desk_url = "http://d.example"' * desk
    )
    site.post("Ann", "I play here.")
    for name in ("Ann", "Eve", "Robin"):
        answer = site.ask(name, "login")
        if name in signed_in:
            assert site.signs_in(answer).account == name.lower()
        else:
            assert ("Post in your game" if desk else "set desk_url") in answer and "code=" not in answer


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


def test_an_ended_game_is_not_resumed_in_a_thread_that_a_new_one_waits_for(site):
    site.ask("Nia", "host mire")
    site.post("Nia", "!game end", "mire")
    site.configure("approved")
    site.run()
    assert "waits for an admin" in site.ask("Nia", "host mire name=bog")
    with site.app.database.writing() as db:
        with pytest.raises(UsageError, match="A new game has been asked for"):
            resume_game(db, "mire", None, site.now)
        refuse(db, "bog")
        resume_game(db, "mire", None, site.now)
    assert site.games()["mire"].state == GameState.RUNNING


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


def test_games_go_on_after_hosting_is_switched_off(site):
    site.ask("Nia", "host mire")
    site.configure("off")
    site.post("Nia", "[[1d20]]", "mire")
    assert "1d20" in site.run("mire")[0] and site.signs_in(site.ask("Nia", "login"))


def test_a_request_that_waits_outlasts_a_move_to_postgresql(site, postgres):
    with site.app.database.writing() as db:
        db.requests.ask("home", Account("nia", "Nia"), "host mire", Via.LOBBY, site.now)
    with site.app.database.reading() as source, Database(postgres).writing() as target:
        fill(target.connection(), source.connection())
    site.configure("approved", desk=f'database = "{postgres}"')
    assert "waits for an admin" in site.run("lobby")[0]
    site.wait(days=8)
    site.run()
    with site.app.database.writing() as db:
        assert approve(db, "mire")
    assert site.run("mire") and "approved" in site.messages("Nia")[0]
    site.run()
    with site.app.database.reading() as db:
        assert db.requests.made_by("home", "nia") == []


def test_admins_hear_of_a_request_and_its_sender_of_their_answer(site):
    site.configure("approved", "quota = 1")
    site.ask("Nia", "host mire name=bog")
    assert "**Nia** asks to host a game in [mire]" in site.messages("Robin")[0]
    with site.app.database.writing() as db:
        assert refuse(db, "bog", "Wrong [[1d20]] section") and not approve(db, "bog")
    site.run()
    assert "refused" in site.messages("Nia")[-1] and not find_tags(words(site.messages("Nia")[-1]))
    assert "waits for an admin" in site.ask("Nia", "host mire name=bog") and site.replies("mire") == []
    with site.app.database.writing() as db:
        assert approve(db, "bog")
    assert len(site.run("mire")) == 1 and "approved" in site.messages("Nia")[-1]
    assert (len(site.messages("Nia")), len(site.messages("Robin"))) == (4, 2)


def test_an_admins_name_stays_with_its_account(site):
    def someone_takes_the_name(forum):
        inbox = forum.inbox
        forum.inbox = lambda known: [replace(each, author="Robin") for each in inbox(known)]
        forum.account_named = lambda name: Account("eve", "Robin")

    site.tamper = someone_takes_the_name
    assert NOT_YOURS in site.ask("Eve", "host mire")


def test_one_account_gets_only_so_many_answers(site):
    for _ in range(14):
        site.board.whisper("Eve", "dicebot", "host")
    assert "Wait an hour" in site.ask("Eve", "login") and len(site.messages("Eve")) == 11
    assert site.signs_in(site.ask("Nia", "login"))
    site.wait(minutes=61)
    assert site.signs_in(site.ask("Eve", "login"))


def test_history_and_talk_are_not_answered(tmp_path):
    site = Site(tmp_path)
    site.post("Nia", "host mire", "lobby")
    site.board.whisper("Nia", "dicebot", "host mire")
    site.run()
    for text in (
        "Hello?",
        "Help, I am lost!",
        "Login is broken again",
        "Host of angels",
        "> host mire",
        "`host mire`",
    ):
        site.post("Nia", text, "lobby")
        assert site.ask("Nia", text) == ""
    assert (site.games(), site.replies("lobby")) == ({}, [])


@pytest.mark.parametrize("text", ["!help", "help", "!join Ash\n!sheet", "!attack Goblin", "[[1d20]]"])
def test_a_newcomers_command_is_answered_in_the_same_run_and_once(site, text):
    site.configure(forum="".join(f'[games.{n}]\nforum = "home"\nthread = "{n}"\n' for n in ("keep", "fen")))
    site.run()
    site.wait(5)
    site.board.whisper("Eve", "dicebot", text)
    answer = site.ask("Eve", text)
    assert "Post in your game’s thread first" in answer and "`host ADDRESS system=dnd5e`" in answer
    site.post("Eve", "Here I am.")
    assert site.run() == [] and len(site.messages("Eve")) == 1


def test_a_newcomer_need_not_wait_until_every_quiet_game_is_read(site):
    site.configure(forum="".join(f'[games.g{n}]\nforum = "home"\nthread = "g{n}"\n' for n in range(6)))
    site.run()
    [worker] = site.start()
    for minute in range(4):
        site.wait(61)
        worker.tick()
        if minute == 1:
            site.board.whisper("Eve", "dicebot", "!help")
    site.wait(61)
    worker.tick()
    assert len(site.messages("Eve")) == 1


def test_the_lobby_answers_help_and_plays_nothing(site):
    assert site.ask("Eve", "[[1d20]]\n!join Ash", Via.LOBBY) == ""
    assert "No game is played here" in site.ask("Eve", "!help", Via.LOBBY)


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


def test_a_request_that_an_edit_or_a_merge_brings_is_taken_once(site):
    post = site.post("Nia", "host more", "lobby")
    site.run()
    site.board.edit(post, "host more\nhost mire")
    site.run(), site.run()
    refused, begun = site.replies("lobby")
    assert NOT_YOURS in refused and "Your game is ready" in begun


def test_host_in_a_games_own_thread_is_told_where_to_ask(site):
    site.ask("Nia", "host mire")
    site.post("Nia", "Welcome.", "fen")
    site.post("Nia", "!host https://practice.invalid/fen\nA [[host of angels]] sings.", "mire")
    [reply] = site.run("mire")
    assert reply.count("send me a private message with host") == 1 and list(site.games()) == ["mire"]
    answer = site.ask("Nia", "!roll 1d8\n!host https://practice.invalid/fen")
    assert "Your game is ready" in answer and "1d8" in answer and "has a game already" not in answer


def test_a_macro_or_a_move_of_that_name_goes_to_its_game(site):
    (site.folder / "inn.toml").write_text('[moves.host]\nroll = "1d6"\n')
    site.configure(forum='[games.keep]\nforum = "home"\nthread = "keep"\nsystem = "inn.toml"')
    site.run()
    site.post("Nia", "!join Ash\n!macro login roll 1d12")
    site.run()
    for text, dice in (("!host", "1d6"), ("!roll 1d8\nLogin", "1d8"), ("!login", "1d12")):
        assert dice in site.ask("Nia", text)
    assert len(site.messages("Nia")) == 3
    assert site.signs_in(site.ask("Nia", "login"))
    answer = site.ask("Nia", "!host https://practice.invalid/mire")
    assert "Your game is ready" in answer and "1d6" not in answer


def test_a_link_goes_only_by_private_message_and_is_made_when_it_is_sent(site):
    def too_fast(forum):
        def whisper(*_):
            raise errors.TooFast("Wait.")

        forum.whisper = whisper

    site.tamper = too_fast
    assert site.ask("Nia", "login", Via.LOBBY) == ""
    site.tamper = lambda forum: None
    site.wait(days=1)
    assert site.run("lobby") == []
    [message] = site.messages("Nia")
    assert site.signs_in(message).name == "Nia"
    stored = b"".join(file.read_bytes() for file in site.folder.glob("pbp.*") if file.is_file())
    assert re.search(r"code=(\w+)", message)[1].encode() not in stored


def test_the_lobby_is_told_when_a_link_cannot_be_sent(site):
    def closed_inbox(forum):
        def whisper(*_):
            raise errors.NotAllowed("They take no messages.")

        forum.whisper = whisper

    for site.tamper, says in ((without_messages, "no private messages"), (closed_inbox, "could not send")):
        assert says in site.ask("Nia", "login", Via.LOBBY)
    assert not any("code=" in post.text for post in site.board.posts("lobby"))


def test_without_private_messages_an_approval_is_told_in_the_lobby(site):
    site.configure("approved")
    site.tamper = without_messages
    site.ask("Nia", "host mire", Via.LOBBY)
    with site.app.database.writing() as db:
        approve(db, "mire")
    [told] = site.run("lobby")
    assert "approved" in told and "mire" not in "".join(site.replies("lobby"))


def test_the_lobby_gets_no_tag_or_markup_from_anyone(site):
    hostile = "[[1d20]] [roll]1d6[/roll] **b** <img src=x> @everyone [a](http://evil.invalid)"
    site.post("[[1d4]] *x*", "Mine.", "odd")
    for text in (f"!host odd {hostile}", f"host odd system={hostile}", f"host odd deadline={hostile}"):
        site.ask("[[1d4]] *x*", text, Via.LOBBY)
    posts = [
        post for post in site.contexts[0].forum.page(site.contexts[0].lobby).posts if post.author == "dicebot"
    ]
    assert len(posts) == 3
    for post in posts:
        assert not find_tags(post.text) and not re.search("<img|<a |<strong>b<|<em>x<", post.html)


@pytest.mark.parametrize(
    ("via", "method", "is_stored"),
    [
        (Via.MESSAGE, "look_up", False),
        (Via.MESSAGE, "whisper", True),
        (Via.LOBBY, "reply", True),
        (Via.LOBBY, "reply", False),
    ],
)
def test_a_crash_leaves_one_game_and_one_answer(site, via, method, is_stored):
    def crashing(forum):
        call = getattr(forum, method)

        def crash(*arguments, **options):
            if is_stored:
                call(*arguments, **options)
            raise Crash

        setattr(forum, method, crash)

    site.tamper = crashing
    with pytest.raises(Crash):
        site.ask("Nia", "host mire", via)
    site.tamper = lambda forum: None
    for _ in range(3):
        site.run()
        site.wait(minutes=10)
    [answer] = site.messages("Nia") + site.replies("lobby")
    assert "ready" in answer and list(site.games()) == ["mire"] and len(site.replies("mire")) == 1


def test_a_thread_that_does_not_load_holds_up_nobody_and_is_given_up(site):
    def failing(forum):
        look_up = forum.look_up

        def fail(address):
            if address == "broken":
                raise errors.Unreachable("The forum has a fault of its own.")
            return look_up(address)

        forum.look_up = fail

    site.tamper = failing
    [worker] = site.start()
    worker.tick()
    site.board.whisper("Eve", "dicebot", "host broken")
    site.board.whisper("Nia", "dicebot", "host mire")
    for seconds in (60, 1, 1):
        site.wait(seconds)
        worker.tick()
    assert (len(site.messages("Nia")), len(site.replies("mire")), site.messages("Eve")) == (1, 1, [])
    for _ in range(3):
        site.wait(minutes=61)
        worker.tick()
    assert "given up" in site.messages("Eve")[0] and not worker.health.incidents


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
