"""One request, one result, one reply."""

from dataclasses import replace
from datetime import timedelta
from itertools import pairwise

import pytest

from pbp.config.settings import load_config
from pbp.games import lockout
from pbp.games.assembly import assemble
from pbp_adapters import errors
from pbp_adapters.posts import Sent
from tests.bot.world import Crash, showing


def replying(outcome, *, stores):
    """For `World.tamper`: every reply ends in `outcome`."""

    def tamper(forum):
        reply = forum.reply

        def tampered(thread, text, *, under=None):
            tamper.texts.append(text)
            if stores:
                reply(thread, text)
            if isinstance(outcome, BaseException):
                raise outcome
            return outcome

        forum.reply = tampered

    tamper.texts = []
    return tamper


def failing(method, error):
    def tamper(forum):
        def fail(*arguments, **options):
            tamper.calls += 1
            raise error

        setattr(forum, method, fail)

    tamper.calls = 0
    return tamper


def mend(world):
    world.tamper = lambda forum: None


@pytest.fixture
def asked(world):
    world.post("alice", "[[1d20]]")
    return world


def test_a_reply_that_was_stored_despite_a_time_out_is_not_sent_again(asked):
    asked.tamper = replying(errors.FateUnknown("No answer."), stores=True)
    assert len(asked.run()) == 1
    asked.wait(hours=1)
    assert asked.run() == []


@pytest.mark.parametrize("outcome", [errors.FateUnknown("No answer."), Sent("99")])
def test_a_lost_reply_is_sent_again_unchanged_but_only_after_a_while(asked, outcome):
    asked.tamper = lost = replying(outcome, stores=False)
    asked.run()
    mend(asked)
    assert asked.run() == []
    asked.wait(minutes=2)
    asked.run()
    assert [asked.board.posts("keep")[-1].text] == lost.texts


def test_a_reply_that_appears_many_pages_back_is_not_sent_again(asked):
    asked.configure(forum='resend_after = "10m"')
    asked.tamper = replying(errors.FateUnknown("No answer."), stores=True)
    unanswered = asked.tamper

    def unseen(forum):
        unanswered(forum)
        showing(lambda post: None if "→" in post.text else post)(forum)

    asked.tamper = unseen
    asked.run()
    for _ in range(90):
        asked.post("bob", "Just talk.")
    asked.run()
    mend(asked)
    asked.wait(minutes=10)
    assert asked.run() == []


def test_a_lost_reply_waits_for_a_complete_read(asked):
    asked.tamper = replying(errors.FateUnknown("No answer."), stores=False)
    asked.run()
    asked.wait(hours=1)
    asked.tamper = failing("page", errors.Unreachable("It is down."))
    assert asked.attempt() == ["Game keep: It is down."]
    assert len(asked.replies()) == 1


@pytest.mark.parametrize("stores", [True, False])
def test_a_crash_in_mid_send_gives_one_reply(asked, stores):
    asked.tamper = replying(Crash(), stores=stores)
    with pytest.raises(Crash):
        asked.run()
    mend(asked)
    for _ in range(3):
        asked.run()
        asked.wait(minutes=5)
    assert len(asked.replies()) == 2
    assert len(asked.rolls()) == 1


def test_a_held_reply_is_never_sent_again_and_holds_up_no_other(asked):
    asked.tamper = replying(Sent(held=True), stores=False)
    asked.run()
    mend(asked)
    asked.wait(days=30)
    asked.post("bob", "[[1d6]]")
    [reply] = asked.run()
    assert "alice" not in reply


def test_a_quoted_marker_or_someone_elses_is_no_delivery(asked):
    asked.tamper = lost = replying(Sent(), stores=False)
    asked.run()
    mend(asked)
    asked.post("mallory", lost.texts[0])
    asked.wait(minutes=3)
    assert len(asked.run()) == 1


def test_a_locked_thread_loses_no_reply(asked):
    asked.board.lock("keep")
    [incident] = asked.attempt()
    assert "locked" in incident
    asked.board.lock("keep", False)
    asked.post("bob", "[[1d6]]")
    [reply] = asked.run()
    assert reply.count("→") == 2


def test_where_it_cannot_post_a_gm_may_paste(asked):
    asked.tamper = refused = replying(errors.Blocked("A CAPTCHA."), stores=False)
    assert len(asked.attempt()) == 1
    asked.post("Morgan", refused.texts[0])
    assert asked.attempt() == []
    assert len(refused.texts) == 1


def test_too_fast_is_obeyed_across_runs(asked):
    asked.tamper = rebuffed = replying(errors.TooFast("Slow down.", timedelta(minutes=10)), stores=False)
    assert asked.run() == []
    mend(asked)
    assert asked.run() == []
    asked.wait(minutes=10)
    assert len(asked.run()) == len(rebuffed.texts) == 1


def test_posts_keep_the_gap(world):
    world.configure(forum='post_gap = "15s"\nmax_length = 900')
    world.post("alice", "[[60d6]] " * 6)
    assert len(world.run()) > 1
    world.post("alice", "[[1d6]]")
    world.run()
    times = [post.at for post in world.board.posts("keep") if post.author == "dicebot"][1:]
    assert min(later - earlier for earlier, later in pairwise(times)) >= timedelta(seconds=15)


def test_a_lower_limit_than_stated_is_learned(world):
    def strict(forum):
        reply = forum.reply

        def limited(thread, text, *, under=None):
            if len(text) > 1500:
                raise errors.TooLong("Too long.")
            return reply(thread, text)

        forum.reply = limited

    world.tamper = strict
    world.post("alice", "[[50d6]] " * 20)
    assert sum(reply.count("→") for reply in world.run()) == 20


def test_a_marker_that_the_forum_mangles_does_not_flood_the_thread(asked):
    asked.configure(options='receipts = "text"')
    asked.tamper = showing(lambda post: replace(post, text=post.text.replace("pbp1 #2", "****")))
    for _ in range(48):
        asked.run()
        asked.wait(minutes=30)
    assert len(asked.replies()) < 10


def test_a_refused_password_is_tried_once_until_it_changes(asked):
    asked.tamper = login = failing("account", errors.LoginRefused("Wrong password."))
    first, second = asked.attempt(), asked.attempt()
    assert first == second
    assert first[0].startswith("Forum home: Wrong password.")
    assert login.calls == 1
    mend(asked)
    asked.configure(forum='password = "mended"')
    assert len(asked.run()) == 1


def test_a_running_bot_logs_in_at_the_next_poll_after_a_check_has_passed(asked):
    asked.tamper = failing("account", errors.LoginRefused("Wrong password."))
    [worker] = asked.start()
    for _ in range(8):
        asked.wait(hours=1)
        worker.tick()
    del worker.forum.account
    before = len(asked.replies())
    lockout.forget_refusal(assemble(load_config(asked.config))[0].forum)
    asked.wait(worker.forum.settings.poll.total_seconds() * 1.5)
    worker.tick()
    assert len(asked.replies()) == before + 1


def test_one_broken_game_does_not_hold_up_another(world):
    world.configure(more='[games.broken]\nforum = "home"\nthread = "gone"')
    world.board.open("gone")
    world.board.delete(world.board.posts("gone")[0].id)
    world.post("alice", "[[1d6]]")
    [incident] = world.attempt()
    assert incident.startswith("Game broken:")
    assert len(world.replies()) == 2
