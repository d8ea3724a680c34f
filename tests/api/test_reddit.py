from datetime import timedelta

import pytest

from pbp_adapters import errors, http
from pbp_adapters.posts import Account
from tests.standins import connect
from tests.standins.reddit import RedditStandIn, refusal, result


@pytest.fixture
def site():
    with RedditStandIn() as site:
        yield site


@pytest.fixture(autouse=True)
def no_pause_before_praw_retries(monkeypatch):
    monkeypatch.setattr("prawcore.sessions.random.random", lambda: 0)


def ids(posts):
    return [post.id for post in posts]


def chain(site, game, length):
    post = None
    for number in range(length):
        post = site.post(game, "Alice", f"step {number}", under=post)
    return post


def test_a_wide_and_deep_tree_is_read_whole_and_oldest_first(site, game, bot, thread):
    site.tree_size, site.tree_depth = 7, 3
    chain(site, game, 12)
    for number in range(130):
        site.post(game, "Bob", f"aside {number}", under=game.posts[number % 9] if number % 9 else None)
    page = bot.page(thread)
    assert ids(page.posts) == ids(game.posts)
    assert (page.posts[0].id, page.title, page.previous, page.next) == (thread.id, game.title, None, None)


def test_a_large_tree_is_followed_through_the_subreddits_list(site, game, bot, thread):
    last = chain(site, game, 25)
    cursor = bot.page(thread).cursor
    site.post(site.start_thread(), "Bob", "elsewhere")
    new = site.post(game, "Bob", "[[1d6]]", under=last)
    site.requests.clear()
    page = bot.page(thread, cursor)
    assert [request.path for request in site.requests] == ["/r/games/comments/"]
    assert ids(page.posts) == ids(game.posts[1:])
    assert (page.posts[-1].id, page.posts[-1].text) == (new.id, "[[1d6]]")
    assert ids(bot.page(thread, page.previous).posts) == ids(game.posts)


@pytest.mark.parametrize("noise", [150, 450])
def test_no_comment_is_missed_behind_a_busy_subreddit(site, game, bot, thread, noise):
    last = chain(site, game, 25)
    cursor = bot.page(thread).cursor
    new = site.post(game, "Bob", "[[1d6]]")
    other = site.start_thread()
    for _ in range(noise):
        site.post(other, "Carol", "chatter")
    assert ids(bot.page(thread, cursor).posts)[-2:] == [last.id, new.id]


def test_deleted_comments_are_left_out_and_deleted_accounts_have_no_id(site, game, bot, thread):
    parent = site.post(game, "Alice", "[[1d4]]")
    site.post(game, "Bob", "[[1d6]]", under=parent)
    site.delete(parent)
    site.gone_users.add("Bob")
    assert [(post.author, post.author_id, post.text) for post in bot.page(thread).posts[1:]] == [
        ("[deleted]", None, "[[1d6]]")
    ]


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        (r"\[\[1d20+5\]\]", "[[1d20+5]]"),
        (">![[1d20]]!<", "[[1d20]]"),
        ("> [[1d4]]\n\n[[1d6]]", "[[1d6]]"),
        ("I swing.\n!roll 2*3+1d4*2", "I swing.\n!roll 2*3+1d4*2"),
        ("Like so:\n\n    [[1d4]]", "Like so:"),
    ],
)
def test_own_words(site, game, bot, thread, typed, words):
    site.post(game, "Alice", typed)
    assert bot.page(thread).posts[-1].text == words


def test_a_reply_goes_under_its_comment_or_else_under_the_submission(site, game, bot, thread):
    live, gone, shut = (site.post(game, "Alice", "[[1d6]]", locked=shut) for shut in (False, False, True))
    site.delete(gone)
    for parent in (live.id, gone.id, shut.id, thread.id, "t4_abc"):
        bot.reply(thread, "An answer", under=parent)
    assert [post.under for post in game.by("dicebot")] == [live, None, None, None, None]


@pytest.mark.parametrize("status", [None, 408, 500, 502, 503, 520])
def test_praw_never_sends_a_post_twice(site, game, bot, thread, status):
    site.fail("POST", "/api/comment", status=status, after_storing=True)
    site.fail("POST", "/api/compose", status=status, after_storing=True)
    with pytest.raises(errors.FateUnknown):
        bot.reply(thread, "Once")
    with pytest.raises(errors.FateUnknown):
        bot.whisper(Account("u1", "Morgan"), "Secret", "Once")
    assert (len(game.by("dicebot")), len(site.messages)) == (1, 1)


def test_a_failed_login_is_not_a_post_of_unknown_fate(site, bot, thread):
    site.fail("POST", "/api/v1/access_token", status=503)
    with pytest.raises(errors.Unreachable):
        bot.reply(thread, "Hello")


def test_a_stored_comment_may_be_missing_from_the_answer(site, bot, thread):
    site.fail("POST", "/api/comment", status=200, body=result(), after_storing=True)
    assert bot.reply(thread, "Hello").post_id is None


def test_an_expired_token_is_renewed_and_the_post_made_once(site, game, bot, thread):
    bot.account()
    site.tokens.clear()
    assert [bot.reply(thread, "Hello").post_id] == ids(game.by("dicebot"))


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("THREAD_LOCKED", errors.ThreadLocked),
        ("TOO_OLD", errors.ThreadLocked),
        ("TOO_LONG", errors.TooLong),
        ("SOMETHING_IS_BROKEN", errors.Rejected),
    ],
)
def test_errors_in_the_body(site, bot, thread, code, error):
    site.fail("POST", "/api/comment", status=200, body=refusal(code, "as Reddit puts it").body)
    with pytest.raises(error, match="as Reddit puts it"):
        bot.reply(thread, "Hello")


def test_a_flood_limit_is_reported_with_its_wait_and_not_slept_through(site, bot, thread):
    said = "Looks like you've been doing that a lot. Take a break for 3 seconds before trying again."
    site.fail("POST", "/api/comment", status=200, body=refusal("RATELIMIT", said).body)
    with pytest.raises(errors.TooFast) as raised:
        bot.reply(thread, "Hello")
    assert raised.value.wait == timedelta(seconds=4)


def test_a_spent_allowance_stops_requests(site, bot, thread):
    spent = {"x-ratelimit-remaining": "0.0", "x-ratelimit-used": "1000", "x-ratelimit-reset": "500"}
    site.fail("GET", "/api/v1/me", status=200, body={"id": "u1", "name": "dicebot"}, headers=spent)
    bot.account()
    site.requests.clear()
    with pytest.raises(errors.TooFast) as raised:
        bot.page(thread)
    assert raised.value.wait > timedelta(seconds=400)
    assert not site.requests


def test_a_bare_403_is_explained(site, game, bot, thread):
    site.banned.add("dicebot")
    with pytest.raises(errors.NotAllowed, match="banned from r/games"):
        bot.reply(thread, "Hello")
    game.locked = True
    with pytest.raises(errors.ThreadLocked):
        bot.reply(thread, "Hello")


@pytest.mark.parametrize(
    "wrong", [{"client_secret": "x"}, {"password": "x"}, {"password": "", "refresh_token": "x"}]
)
def test_refused_credentials_warn_of_the_closing_and_are_tried_once(site, thread, wrong):
    bot = connect(site.settings(), **wrong)
    for _ in range(3):
        with pytest.raises(errors.LoginRefused, match="closing its API"):
            bot.page(thread)
    assert len(site.requests) == 1


def test_a_key_that_gets_tokens_but_no_answers_is_refused(site, bot, thread):
    site.fail("GET", "/comments", status=401, times=9)
    with pytest.raises(errors.LoginRefused, match="closing its API"):
        bot.page(thread)


def test_a_refresh_token_stands_for_the_password(site):
    assert connect(site.settings(), password="", refresh_token="dicebot-refresh").account().name == "dicebot"


def test_an_app_without_an_account_reads_but_cannot_post(site, thread):
    reader = connect(site.settings(), username="", password="")
    assert reader.page(thread).posts[0].author == "Morgan"
    with pytest.raises(errors.BadSettings, match="username and password"):
        reader.reply(thread, "Hello")


def test_tokens_and_the_api_may_have_addresses_of_their_own(site):
    with RedditStandIn() as accounts:
        accounts.tokens = site.tokens
        connect(site.settings(), reddit_url=accounts.url, oauth_url=site.url).account()
    assert [request.path for request in accounts.requests + site.requests] == [
        "/api/v1/access_token",
        "/api/v1/me",
    ]
    assert "pbp" in site.requests[0].headers["User-Agent"]


def test_a_silent_server_times_out(site, bot, thread, monkeypatch):
    bot.account()
    monkeypatch.setattr(http, "TIMEOUT", (1, 0.1))
    with site.busy, pytest.raises(errors.Unreachable):
        bot.page(thread)


def test_an_answer_to_the_bots_own_message_is_in_the_inbox(site, bot):
    first = site.message("dicebot", "Your secret", to="Alice")
    answer = site.message("Alice", "[[act hide]]")
    answer.under = first
    assert [(post.id, post.text) for post in bot.inbox(())] == [(f"t4_{answer.id}", "[[act hide]]")]
