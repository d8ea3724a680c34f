"""Games that are visited together share their transactions, but not their failures."""

from dataclasses import replace
from datetime import timedelta
from itertools import count

import pytest
from sqlalchemy import text

from pbp.bot import rounds
from pbp.bot.play.recorder import Recorder
from pbp.bot.send.outbox import Outbox
from pbp.bot.steps import LONGEST_WAIT_FOR_OTHERS
from pbp.bot.worker import ForumWorker
from pbp.errors import OperationError
from pbp.store.database import Database
from pbp.store.erasure.forget import forget_post
from pbp.store.log import Log
from pbp.store.tables import Delivery
from pbp_adapters import errors
from tests.simulation import host
from tests.simulation.audit import audit
from tests.simulation.forum import UnreliableForum
from tests.simulation.season import Season

GAMES = ("game0", "game1", "game2", "game3", "game4")


@pytest.fixture
def season(tmp_path):
    return waiting_rolls(tmp_path)


def waiting_rolls(folder):
    """Each game has a roll that the bot has yet to read. `log` has what then happens on the forum."""
    season = Season(folder, seed=1, games=len(GAMES), forums=1)
    season.tick(60)
    [site], season.log = season.sites, []
    site.on_read = lambda game: season.log.append(f"read {game}")
    site.on_reply = lambda game: season.log.append(f"reply {game}")
    for game in GAMES:
        season.roll(game)
    return season


def answered(season):
    return [line.removeprefix("reply ") for line in season.log if line.startswith("reply")]


def outboxes(season):
    with season.database.reading() as db:
        return [(reply.state, reply.sends) for game in GAMES for reply in db.replies(game).undelivered()]


def refuse(monkeypatch, error, *games):
    reply, tried = UnreliableForum.reply, []

    def refusing(forum, thread, text, **options):
        tried.append(thread.id)
        if thread.id in games:
            raise error
        return reply(forum, thread, text, **options)

    monkeypatch.setattr(UnreliableForum, "reply", refusing)
    return tried


def settle(season):
    for seconds in (3600, 60, 300, 60):
        season.tick(seconds)
    assert audit(season) == {}
    assert season.workers[0].health.incidents == {}


def test_all_are_read_before_any_is_answered(season):
    season.tick(60)
    assert season.log == [f"{step} {game}" for step in ("read", "reply") for game in GAMES]


def test_where_posts_have_a_gap_a_reply_waits_for_no_other_thread(season):
    forum = season.workers[0].forum
    forum.settings = replace(forum.settings, post_gap=timedelta(seconds=15))
    season.tick(60)
    assert season.log[:3] == ["read game0", "reply game0", "read game1"]


def test_on_a_slow_forum_a_reply_waits_for_few_other_threads(season):
    def slowly(game):
        season.log.append(f"read {game}")
        season.now += LONGEST_WAIT_FOR_OTHERS / 2

    season.sites[0].on_read = slowly
    season.tick(60)
    assert season.log[:5] == ["read game0", "read game1", "reply game0", "reply game1", "read game2"]


def test_a_forum_that_allows_fewer_requests_than_a_visit_takes_still_gets_replies(season):
    [site] = season.sites
    for _ in range(2):
        most = site.requests + 5
        site.happens = lambda fault, most=most: fault == "429" and site.requests > most
        season.tick(3600)
    assert answered(season) == ["game0", "game1"]


def test_a_limit_in_mid_round_leaves_the_other_replies_waiting_and_not_unsure(season, monkeypatch):
    with monkeypatch.context() as patch:
        tried = refuse(patch, errors.TooFast("Slow down.", timedelta(seconds=5)), "game1")
        season.tick(60)
    assert tried == ["game0", "game1"]
    assert outboxes(season) == [(Delivery.ACCEPTED, 1), *[(Delivery.WAITING, 0)] * 4]
    season.tick(5)
    assert sorted(answered(season)) == list(GAMES)
    settle(season)


def test_a_refused_login_in_mid_round_leaves_them_waiting_too(season, monkeypatch):
    tried = refuse(monkeypatch, errors.LoginRefused("Wrong password."), *GAMES[1:])
    season.tick(60)
    assert tried == ["game0", "game1"]
    assert outboxes(season) == [(Delivery.ACCEPTED, 1), *[(Delivery.WAITING, 0)] * 4]


def test_on_stopping_only_the_reply_in_hand_goes(season):
    season.sites[0].on_reply = lambda game: season.workers[0].stopping.set()
    season.tick(60)
    assert outboxes(season) == [(Delivery.ACCEPTED, 1), *[(Delivery.WAITING, 0)] * 4]


def test_a_crash_in_mid_round_forgets_no_reply_that_was_accepted(season):
    season.sites[0].on_reply = lambda game: game == "game3" and season.crash()
    season.tick(60)
    assert outboxes(season) == [*[(Delivery.ACCEPTED, 1)] * 3, *[(Delivery.UNSURE, 1)] * 2]
    season.sites[0].on_reply = lambda game: None
    settle(season)


def test_a_copy_that_takes_over_during_a_slow_round_answers_nothing_twice(season):
    [site] = season.sites

    def slowly(game):
        season.log.append(f"reply {game}")
        season.now += timedelta(seconds=50)
        if answered(season) == list(GAMES[:3]):
            forum = UnreliableForum(site, season.memories[site])
            ForumWorker(season.app, season.context(forum)).tick()

    site.on_reply = slowly
    season.tick(60)
    settle(season)


def test_a_claim_that_another_copy_has_made_since_is_not_released(season):
    [site] = season.sites

    class LosingAnswers(UnreliableForum):
        def reply(self, *arguments, **options):
            super().reply(*arguments, **options)
            raise errors.FateUnknown("No answer came.")

    def hang(game):
        site.on_reply = lambda game: None
        season.now += timedelta(minutes=3)
        ForumWorker(season.app, season.context(LosingAnswers(site, season.memories[site]))).tick()

    site.on_reply = hang
    season.tick(60)
    settle(season)


def test_a_reply_that_could_not_be_released_is_soon_looked_for(season, monkeypatch):
    def failing(*_):
        raise OperationError("The database is busy.")

    with monkeypatch.context() as patch:
        patch.setattr(rounds, "release", failing)
        refuse(patch, errors.ThreadLocked("It is locked."), "game0")
        season.tick(60)
    season.log.clear()
    season.tick(20)
    assert {f"read {game}" for game in GAMES[1:]} <= set(season.log)
    settle(season)


@pytest.mark.parametrize("is_limited", [False, True])
def test_the_forum_is_asked_once_for_each_reply_that_is_sent_again(season, monkeypatch, is_limited):
    def held_posts(forum, thread, cursor):
        season.log.append(f"held {thread.id}")
        season.now += LONGEST_WAIT_FOR_OTHERS
        if is_limited:
            raise errors.TooFast("Slow down.", timedelta(minutes=10))
        return ()

    with monkeypatch.context() as patch:
        refuse(patch, errors.FateUnknown("No answer came."), *GAMES)
        season.tick(60)
    monkeypatch.setattr(UnreliableForum, "held_posts", held_posts)
    season.log.clear()
    season.tick(130)
    expected = [f"{step} {game}" for game in GAMES for step in ("held", "reply")]
    assert season.log[len(GAMES) :] == (expected[:1] if is_limited else expected)


def test_words_that_are_erased_in_mid_round_are_not_posted(season):
    [site] = season.sites
    post = site.post("game4", "Alice", "!roll 1d6 # quokka")

    def forget(game):
        site.on_reply = lambda game: None
        with season.database.writing() as db:
            ledger = db.ledger("game4")
            [row] = Log(ledger).posts_with(id=post, url="")
            context = season.workers[0].context.games[4]
            outbox = Outbox(season.app.signer, ledger, context, db.seats("game4", context.site))
            forget_post(ledger, row, outbox.rewrite)

    site.on_reply = forget
    for seconds in (60, 60, 300):
        season.tick(seconds)
    [_, reply] = site.replies("game4")
    assert ("1d6 →" in reply.text, "quokka" in reply.text) == (True, False)


def test_a_game_whose_replies_cannot_be_claimed_holds_up_no_other(season):
    with season.database.writing() as db:
        refusal = "WHEN old.game = 'game0' BEGIN SELECT raise(ABORT, 'damaged'); END"
        db.exec(text(f"CREATE TRIGGER damage BEFORE UPDATE ON reply {refusal}"))
    season.tick(60)
    assert answered(season) == list(GAMES[1:])
    assert list(map(str, season.workers[0].health.incidents)) == ["game game0's replies"]


def test_a_thread_that_has_failed_is_read_only_after_the_others_are_answered(season):
    def failing(game):
        season.log.append(f"read {game}")
        if game == "game4":
            raise errors.Unreachable("No answer.")

    season.sites[0].on_read = failing
    season.tick(60)
    season.log.clear()
    season.roll("game0")
    season.tick(120)
    assert season.log[-2:] == ["reply game0", "read game4"]


def test_an_error_of_postgresql_in_one_game_spares_the_others(tmp_path, postgres, monkeypatch):
    monkeypatch.setattr(host, "FragileDatabase", lambda *_: Database(postgres))
    season, finish_reply = waiting_rolls(tmp_path), Recorder.finish_reply

    def failing(recorder):
        finish_reply(recorder)
        recorder.setup.db.exec(text(f"SELECT 1 / {int(recorder.game.name != 'game2')}"))

    with monkeypatch.context() as patch:
        patch.setattr(Recorder, "finish_reply", failing)
        season.tick(60)
    assert answered(season) == ["game0", "game1", "game3", "game4"]
    settle(season)
    season.database.close()


def test_a_locked_thread_holds_up_no_other_reply_of_its_round(season, monkeypatch):
    with monkeypatch.context() as patch:
        refuse(patch, errors.ThreadLocked("It is locked."), "game1")
        season.tick(60)
    assert answered(season) == ["game0", "game2", "game3", "game4"]
    assert list(season.workers[0].health.incidents.values()) == ["Game game1's replies: It is locked."]
    settle(season)


def test_once_a_link_is_refused_the_rest_of_the_round_goes_without(season, monkeypatch):
    reply, with_links = UnreliableForum.reply, []

    def refusing(forum, thread, text, **options):
        if "#pbp1." in text:
            with_links.append(thread.id)
            raise errors.LinksRefused("No links.")
        return reply(forum, thread, text, **options)

    monkeypatch.setattr(UnreliableForum, "reply", refusing)
    season.tick(60)
    assert (with_links, answered(season)) == (["game0"], list(GAMES))
    settle(season)


def test_a_game_that_fails_after_writing_takes_back_only_its_own_entries(season, monkeypatch):
    finish_reply, before = Recorder.finish_reply, season.length("game2")

    def failing(recorder):
        finish_reply(recorder)
        assert recorder.game.name != "game2"

    with monkeypatch.context() as patch:
        patch.setattr(Recorder, "finish_reply", failing)
        season.tick(60)
    assert (answered(season), season.length("game2")) == (["game0", "game1", "game3", "game4"], before)
    assert list(map(str, season.workers[0].health.incidents)) == ["game game2"]
    settle(season)


@pytest.mark.parametrize("failing", range(4), ids=["read", "played", "claimed", "accepted"])
def test_a_commit_that_fails_loses_nothing_of_any_game(season, monkeypatch, failing):
    commits = count()

    def step():
        if next(commits) == 2 * failing:  # there is one on either side of each commit
            raise OperationError("The disk is full.")

    monkeypatch.setattr(season, "step", step)
    season.tick(60)
    assert season.workers[0].health.incidents
    settle(season)
