import json
import time

import pytest

from pbp_adapters import errors
from pbp_adapters.document import Mention, Paragraph
from pbp_adapters.posts import Account, Thread
from tests.api.support import assert_steps_over_empty_pages
from tests.standins import connect
from tests.standins.discord import BOT_ROLE, GUILD, HISTORY, PARENT, SEND_IN_THREADS, DiscordStandIn

PIN_NOTICE, THREAD_STARTER = 6, 21


@pytest.fixture
def site():
    with DiscordStandIn() as site:
        yield site


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("> [[1d4]]\n[[1d6]]", "[[1d6]]"),
        ("[[1d6]]\n>>> [[1d4]]\n\n[[1d8]]", "[[1d6]]"),
        (">[[1d6]]", ">[[1d6]]"),
        ("See ```[[1d4]]\n\n!roll 1d4``` [[1d6]]", "See [[1d6]]"),
        ("```js\n[[1d4]]```\n!roll 1d6", "!roll 1d6"),
        ("    [[1d6]]", "[[1d6]]"),
        ("||[[1d6]]||\n-# [[1d8]]", "[[1d6]]\n[[1d8]]"),
        ("<@1> <:d20:123> [[1d6]]", "@dicebot :d20: [[1d6]]"),
    ],
)
def test_own_words(site, bot, game, thread, typed, words):
    site.post(game, "Alice", typed)
    assert bot.page(thread).posts[-1].text == words


def test_a_webhook_is_nobody_and_a_notice_no_post(site, game, bot, thread):
    site.post(game, "Morgan", "[[1d6]]", webhook_id="5")
    site.post(game, "Alice", "", type=PIN_NOTICE)
    assert [post.author_id for post in bot.page(thread).posts] == [site.user_id("Morgan"), None]


def test_a_thread_begins_with_the_message_that_it_was_made_from(site, game, bot, thread):
    game.posts[0].extra = {
        "type": THREAD_STARTER,
        "content": "",
        "referenced_message": site.shown(game.posts[0], None),
    }
    assert bot.page(thread).posts[0].text == "The gate is open."


def test_a_long_run_of_notices_is_stepped_over(site, game, bot, thread):
    for _ in range(250):
        site.post(game, "Alice", "", type=PIN_NOTICE)
    last = site.post(game, "Alice", "[[1d6]]")
    assert_steps_over_empty_pages(bot, thread, last)


def test_hidden_content_is_an_error_and_not_an_edit_to_nothing(site, bot, thread):
    bot.page(thread)
    site.content_intent = False
    for attempt in (bot.page, bot.check_reply):
        with pytest.raises(errors.NotAllowed, match="Message Content Intent"):
            attempt(thread)


def test_only_those_whom_the_bot_mentions_are_pinged(site, bot, thread):
    bot.reply(thread, bot.write([Paragraph(((Mention(Account("7", "Alice")), " @everyone <@8> <@&9>"),))]))
    assert site.requests[-1].body["allowed_mentions"] == {"parse": [], "users": ["7"]}


def test_a_reply_that_is_sent_again_is_stored_once(site, game, bot, thread):
    site.fail("POST", "/", after_storing=True)
    with pytest.raises(errors.FateUnknown):
        bot.reply(thread, "Once")
    assert [bot.reply(thread, "Once").post_id] == [post.id for post in game.by("dicebot")]


def test_a_spent_route_is_left_alone_until_it_is_reset(site, bot, thread):
    spent = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-After": "60.5"}
    site.fail("POST", "/", status=200, body={"id": "1"}, headers=spent)
    bot.reply(thread, "One")
    for _ in range(2):
        with pytest.raises(errors.TooFast):
            bot.reply(thread, "Two")
    assert len(site.requests) == 1
    assert bot.page(thread).posts


def test_a_missing_right_is_named(site, bot, thread):
    site.overwrites = [{"id": GUILD, "deny": str(HISTORY | SEND_IN_THREADS), "allow": "0"}]
    with pytest.raises(errors.NotAllowed, match="“Read Message History”, “Send Messages In Threads”"):
        bot.check_reply(thread)
    site.overwrites.insert(0, {"id": BOT_ROLE, "deny": "0", "allow": str(HISTORY | SEND_IN_THREADS)})
    bot.check_reply(thread)


def test_a_whole_forum_channel_is_no_thread(bot):
    with pytest.raises(errors.BadSettings, match="one of its posts"):
        bot.page(Thread(PARENT, "address"))


def test_an_archived_thread_is_quiet_until_it_wakes(site, bot, thread, monkeypatch):
    site.archived.add(thread.id)
    monkeypatch.setattr(time, "time", lambda: 1_800_000_000)
    asleep = bot.activity([thread])
    assert bot.activity([thread]) == asleep
    monkeypatch.setattr(time, "time", lambda: 1_800_003_600)
    later = bot.activity([thread])
    bot.reply(thread, "Wake up")
    assert asleep != later != bot.activity([thread])


def test_closed_direct_messages_are_explained(site, bot):
    site.closed_to_messages.add("Alice")
    with pytest.raises(errors.NotAllowed, match="allow direct messages"):
        bot.whisper(Account(site.user_id("Alice"), "Alice"), "Secret", "17")


def test_direct_messages_are_read_from_those_who_use_them_while_they_do(site, game, bot, thread):
    for name in ("Alice", "Bob", "Carol"):
        site.post(game, name, "Hello")
        site.message(name, "[[act hide]]")
    bot.page(thread)
    assert bot.inbox(()) == []
    bot.whisper(Account(site.user_id("Bob"), "Bob"), "Secret", "17")
    bot.expect_messages([Account(site.user_id(name), name) for name in ("Alice", "Morgan")])
    bot.inbox(())
    bot.expect_messages([])
    site.requests.clear()
    assert ([message.author for message in bot.inbox(())], len(site.requests)) == (["Alice", "Bob"], 2)
    assert not connect(site.settings(), bot.memory, read_direct_messages=False).inbox(())

    site.now = lambda: time.time() + 31 * 86400
    site.post(game, "Alice", "A month later")
    bot.page(thread)
    assert bot.inbox(()) == []


def test_of_the_first_releases_posters_only_those_who_wrote_are_kept(site):
    alice, bob, me = map(site.user_id, ("Alice", "Bob", "dicebot"))
    site.message("Alice", "[[act hide]]")
    memory = {"people": json.dumps({alice: 1, bob: 1})}
    for name, user in (("Alice", alice), ("Bob", bob)):
        memory[f"channel of {me} and {user}"] = site.direct(name, "dicebot").id
    bot = connect(site.settings(), memory)
    bot.inbox(())
    site.requests.clear()
    assert ([message.author for message in bot.inbox(())], len(site.requests)) == (["Alice"], 1)
