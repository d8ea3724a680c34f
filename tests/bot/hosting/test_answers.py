"""Each request gets one harmless answer, whatever fails."""

import re
from datetime import timedelta

import pytest

from pbp.store.requests import Via
from pbp_adapters import errors
from pbp_adapters.posts import Post
from pbp_engine.commands.tags import find_tags
from tests.bot.test_delivery import failing, mend
from tests.bot.world import Crash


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


@pytest.mark.parametrize("step", ["look_up", "check_reply"])
def test_a_page_that_is_cut_short_is_no_cause_to_refuse_a_game(site, step):
    site.tamper = failing(step, errors.CutShort("The page is cut short."))
    site.board.whisper("Nia", "dicebot", "host mire")
    site.attempt()
    mend(site)
    site.run()
    [answer] = site.messages("Nia")
    assert "ready" in answer


def test_a_thread_that_does_not_load_holds_up_nobody_and_is_given_up(site):
    def broken(forum):
        look_up = forum.look_up

        def fail(address):
            if address == "broken":
                raise errors.Unreachable("The forum has a fault of its own.")
            return look_up(address)

        forum.look_up = fail

    site.tamper = broken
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


def unanswered_post(site, *, is_held):
    """The bot posts its answer in the lobby, hears nothing back, and cannot see it there."""
    sent = []

    def tamper(forum):
        reply = forum.reply

        def lose(thread, text, **options):
            if thread.id != "lobby":
                return reply(thread, text, **options)
            sent.append(Post(id="held", author="dicebot", author_id="dicebot", text=text))
            raise errors.FateUnknown("No answer came.")

        forum.reply, forum.held_posts = lose, lambda thread, cursor: sent if is_held else ()

    site.tamper = tamper
    site.ask("Nia", "host mire", Via.LOBBY)
    return sent


@pytest.mark.parametrize(("is_held", "copies"), [(True, 1), (False, 2)])
def test_an_answer_that_a_moderator_holds_is_not_posted_again(site, is_held, copies):
    sent = unanswered_post(site, is_held=is_held)
    site.wait(minutes=10)
    site.run()
    assert len(sent) == copies


def test_a_clock_that_goes_back_neither_hastens_nor_stops_a_second_try(site):
    sent = unanswered_post(site, is_held=False)
    site.wait(hours=-5)
    site.run()
    assert len(sent) == 1
    site.wait(minutes=10)
    site.run()
    assert len(sent) == 2


def test_an_answer_that_appears_while_its_second_try_waits_is_not_posted_again(site):
    [late] = unanswered_post(site, is_held=False)
    site.tamper = failing("reply", errors.TooFast("Slow down.", timedelta(minutes=5)))
    site.wait(minutes=10)
    site.attempt()
    site.post("dicebot", late.text, "lobby")
    mend(site)
    site.wait(minutes=10)
    site.run()
    assert len(site.replies("lobby")) == 1
