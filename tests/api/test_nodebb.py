from datetime import timedelta

import pytest

from pbp_adapters import errors
from pbp_adapters.document import Paragraph
from pbp_adapters.markup.words import visible
from pbp_adapters.posts import Account
from tests.standins import connect
from tests.standins.nodebb import NodeBBStandIn

LOGIN = "/api/v3/utilities/login"


@pytest.fixture
def site():
    with NodeBBStandIn(by_password=True) as site:
        yield site


def logins(site):
    return sum(request.path == LOGIN for request in site.requests)


def test_a_guest_reads(site, game, thread):
    site.post(game, "O'Brien", "[[2*3+1d4*2]]")
    post = connect({"kind": "nodebb", "url": site.url}).page(thread).posts[-1]
    assert (post.author, post.text) == ("O'Brien", "[[2*3+1d4*2]]")


def test_a_revoked_token_is_not_quietly_a_guest(site, thread):
    bot = connect(site.settings(), token="token-of-dicebot")
    bot.page(thread)
    site.revoked.add("dicebot")
    with pytest.raises(errors.LoginRefused):
        bot.page(thread)


def test_a_login_is_kept_across_restarts_but_not_for_another_name(site):
    memory = {}
    names = [connect(site.settings(name), memory).account().name for name in ("dicebot", "dicebot", "Alice")]
    assert (names, logins(site)) == (["dicebot", "dicebot", "Alice"], 2)


def test_a_lapsed_session_is_renewed(site, game, bot, thread):
    bot.account()
    site.sessions.clear()
    bot.reply(thread, "Once, and only once")
    site.sessions.clear()
    bot.page(thread)
    assert (len(game.by("dicebot")), logins(site)) == (1, 3)


def test_a_wrong_password_is_tried_once(site, thread):
    bot = connect(site.settings(), password="wrong")
    for _ in range(3):
        with pytest.raises(errors.LoginRefused):
            bot.page(thread)
    assert logins(site) == 1


def test_a_queued_reply_is_held(site, bot, thread):
    site.held = True
    assert bot.reply(thread, "For the queue").held


@pytest.mark.parametrize(
    ("message", "error", "seconds"),
    [
        ("You can only post once every 10 second(s)", errors.TooFast, 10),
        ("As a new user, you can only post once every 2 minute(s)", errors.TooFast, 120),
        ("Sorry, you are required to wait 10 second(s)", errors.TooFast, 10),
        ("You are already posting", errors.TooFast, None),
        ("Please enter a shorter post.", errors.TooLong, None),
        ("Please enter a longer post.", errors.Rejected, None),
    ],
)
def test_refusals_are_told_apart_by_their_words(site, bot, thread, message, error, seconds):
    site.fail(
        "POST", "/api/v3/topics", status=400, body={"status": {"code": "bad-request", "message": message}}
    )
    with pytest.raises(error) as raised:
        bot.reply(thread, "A reply of some length")
    assert getattr(raised.value, "wait", None) == (seconds and timedelta(seconds=seconds))


def test_a_secret_never_goes_to_a_room_with_a_third_in_it(site, bot):
    crowded = site.message("Alice", "Hello both").thread
    crowded.members.append("Bob")
    for _ in range(2):
        bot.whisper(Account(site.user_id("Alice"), "Alice"), "Secret", "x" * bot.traits.max_whisper_length)
    assert [len(room.by("dicebot")) for room in site.threads.values()] == [0, 3]  # with the notice of joining


def test_dice_make_no_smilies(bot):
    line = "(3, 8) = 11, D: <3 =)"
    written = bot.write([Paragraph(((line,),))])
    assert visible(written) == line
    assert not {"8)", "D:", "<3", "=)"} & set(written.split())
