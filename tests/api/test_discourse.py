import pytest

from pbp_adapters import errors
from pbp_adapters.document import Mention, Paragraph
from pbp_adapters.markup.words import visible
from pbp_adapters.posts import Account
from tests.api.support import assert_steps_over_empty_pages
from tests.standins import connect
from tests.standins.discourse import WHISPER, DiscourseStandIn, refusal


@pytest.fixture
def site():
    with DiscourseStandIn() as site:
        yield site


def turn(number):
    return f"Round {number} begins, and nobody has spoken."


@pytest.mark.parametrize(
    "mark",
    [
        {"post_type": 2},
        {"post_type": 3},
        {"post_type": WHISPER},
        {"hidden": True},
        {"user_deleted": True},
        {"deleted_at": "2026-01-01"},
    ],
)
def test_only_public_posts_are_played(site, game, bot, thread, mark):
    site.post(game, "Alice", "[[1d20]]", **mark)
    assert [post.author for post in bot.page(thread).posts] == ["Morgan"]


@pytest.mark.parametrize("mega", [False, True])
def test_pages_of_nothing_but_whispers_are_stepped_over(site, game, bot, thread, mega):
    site.mega = mega
    for _ in range(65):
        site.post(game, "Morgan", "For staff", post_type=WHISPER)
    last = site.post(game, "Alice", "[[1d20]]")
    assert_steps_over_empty_pages(bot, thread, last)


@pytest.mark.parametrize("redirects", [False, True])
def test_the_page_past_the_last(site, game, bot, thread, redirects):
    site.redirects_past_the_end = redirects
    for _ in range(25):
        site.post(game, "Alice", "Onward")
    page = bot.page(thread, "9")
    assert (page.cursor, page.previous, page.next, len(page.posts)) == ("2", "1", None, 6)


def test_a_guest_reads_but_not_quotes(site, game, thread):
    site.post(game, "Alice", '[quote="Bob, post:2"]\n[[1d4]]\n[/quote]\n[[1d6]]')
    assert connect({"kind": "discourse", "url": site.url}).page(thread).posts[-1].text == "[[1d6]]"


def test_a_user_key_needs_no_username(site):
    assert (
        connect(site.settings(), api_key="", username="", user_api_key="key-of-dicebot").account().name
        == "dicebot"
    )


def test_a_key_that_is_revoked_later_is_told_from_a_missing_right(site, bot, thread):
    bot.account()
    del site.users["dicebot"]
    with pytest.raises(errors.LoginRefused):
        bot.page(thread)


def test_a_held_reply(site, bot, thread):
    site.held = True
    assert bot.reply(thread, turn(1)).held


@pytest.mark.parametrize("said", [None, "Höchstens 3 Antworten in Folge"])
def test_a_fourth_reply_in_a_row_joins_the_third_and_survives_its_edit(site, game, bot, thread, said):
    site.in_a_row = said or site.in_a_row
    sent = [bot.reply(thread, turn(number)).post_id for number in (1, 2, 3, 4, 5, 5)]
    assert sent[2:] == [game.posts[-1].id] * 4
    bot.edit(thread, sent[2], "The table's status, kept current.")
    lines = bot.page(thread).posts[-1].text.splitlines()
    assert list(filter(None, lines)) == ["The table's status, kept current.", turn(4), turn(5)]


def test_a_fourth_reply_waits_if_the_third_cannot_be_edited(site, bot, thread):
    for number in range(3):
        bot.reply(thread, turn(number))
    site.fail("PUT", "/posts/", status=422, body=refusal("That post was created too long ago.").body)
    with pytest.raises(errors.TooFast, match="max consecutive replies"):
        bot.reply(thread, turn(4))


def test_another_refusal_edits_nothing(game, bot, thread):
    bot.reply(thread, turn(1))
    with pytest.raises(errors.Rejected, match="too short"):
        bot.reply(thread, "Hi")
    assert game.posts[-1].text == turn(1)


def test_ten_people_are_notified_and_the_rest_named(bot, thread):
    lines = tuple((Mention(Account(str(number), f"player{number}")),) for number in [*range(12), 0])
    bot.reply(thread, bot.write([Paragraph(lines)]))
    text = bot.page(thread).posts[-1].text
    assert (text.count("@player"), visible(text).count("@player")) == (11, 13)


def test_secrets_share_a_conversation_until_another_is_invited(site, bot):
    alice = Account(site.user_id("Alice"), "Alice")
    bot.whisper(alice, "A secret roll", turn(1))
    bot.whisper(alice, "A secret roll", turn(2))
    (first,) = site.threads.values()
    first.members.append("Bob")
    bot.whisper(alice, "A secret roll", turn(3))
    assert [(len(each.posts), len(each.members)) for each in site.threads.values()] == [(2, 3), (1, 2)]


def test_the_days_last_message_does_not_stop_the_reading(site, bot, thread):
    site.fail("POST", "/posts.json", status=429, headers={"Retry-After": "50000"})
    with pytest.raises(errors.TooFast):
        bot.whisper(Account("1", "Morgan"), "A secret roll", turn(1))
    assert bot.page(thread).posts


def test_an_unlisted_topic_is_not_vouched_for(site, bot, thread):
    site.unlisted.add(thread.id)
    assert bot.activity([thread]) == {}


def test_a_mailbox_that_is_not_listed_is_not_called_a_missing_topic(site, bot):
    site.fail("GET", "/topics/private-messages/", status=404)
    with pytest.raises(errors.NotAllowed, match="account's messages"):
        bot.inbox(())


def test_a_refusal_of_links_is_told_from_others(site, bot, thread):
    site.may_link = False
    with pytest.raises(errors.LinksRefused):
        bot.reply(thread, "The game goes on in [its new thread](https://forum.example/t/2).")


def test_an_older_version_gives_its_wait_in_the_body(site, bot, thread):
    site.fail("POST", "/", status=429, body={"errors": ["Slow down."], "extras": {"wait_seconds": 600}})
    with pytest.raises(errors.TooFast, match="Slow down") as raised:
        bot.reply(thread, turn(1))
    assert raised.value.wait.total_seconds() == 600


def test_spent_edits_hold_a_fourth_reply_only_until_someone_posts(site, game, bot, thread):
    site.quotas["edits"] = 0
    for number in range(3):
        bot.reply(thread, turn(number))
    with pytest.raises(errors.TooFast) as raised:
        bot.reply(thread, turn(4))
    assert (raised.value.wait, raised.value.only_here) == (None, True)
    site.post(game, "Alice", "Onward")
    assert bot.reply(thread, turn(4)).post_id == game.posts[-1].id
