import pytest

from pbp_adapters import errors
from tests.standins import connect
from tests.standins.xenforo import XenForoStandIn, refusal


@pytest.fixture
def site():
    with XenForoStandIn() as site:
        yield site


def test_a_held_reply_is_not_read_as_delivered(site, bot, thread):
    site.held = True
    assert bot.reply(thread, "For the queue").held
    assert [post.author for post in bot.page(thread).posts] == ["Morgan"]


def test_a_super_users_key_needs_the_bots_id(site):
    table = site.settings() | {"api_key": "super"}
    with pytest.raises(errors.LoginRefused, match="user_id"):
        connect(table).account()
    assert connect(table, user_id=int(site.user_id("dicebot"))).account().name == "dicebot"


def test_a_missing_scope_is_named(site, bot, thread):
    site.fail("GET", "/api/threads", status=403, body=refusal(403, "missing_scope").body)
    with pytest.raises(errors.NotAllowed, match="threads and conversations"):
        bot.page(thread)


def test_a_forum_that_is_kept_out_of_the_list_is_not_vouched_for(site, bot, thread):
    site.unlisted_boards.add("hidden")
    threads = [thread, bot.thread(site.start_thread(board="hidden").url)]
    for each in threads:
        bot.page(each)
    assert list(bot.activity(threads)) == [thread.id]


def test_messages_are_found_on_both_sides_of_a_page_break(site, bot):
    conversation = site.message("Alice", "order 0").thread
    for number in range(1, 39):
        site.post(conversation, "Alice", f"order {number}")
    known = {message.id for message in bot.inbox(())}
    for number in range(39, 42):
        site.post(conversation, "Alice", f"order {number}")
    assert [message.text for message in bot.inbox(known)] == ["order 39", "order 40", "order 41"]
