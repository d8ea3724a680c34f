"""Short things that people type or forums print: lengths, schedules, zones, dates, addresses and requests."""

from datetime import UTC, datetime

import pytest

from pbp.bot.read.requests import requests_in
from pbp.errors import UsageError
from pbp.store.requests import LONGEST_REQUEST
from pbp.tally.bounds import Bound
from pbp_adapters.errors import BadSettings
from pbp_adapters.posts import Post
from pbp_adapters.web.dates import set_clock
from pbp_engine.commands.typed_options import typed_options
from pbp_engine.values.times import Schedule, read_span, read_zone
from pbp_engine.values.wording import Misread
from tests.fuzz.fuzzer import words_in
from tests.setup.test_config_variants import HOME, THREADS
from tests.standins import connect

NOW = datetime(2027, 3, 4, 1, 30, tzinfo=UTC)


def any_phrases(fuzz, samples, count=50):
    samples = [sample.strip() for sample in samples.split("|")]
    for _ in fuzz.rounds(count // 10):
        yield fuzz.stretched(fuzz.choice(samples), LONGEST_REQUEST)
        yield from (fuzz.mangled(fuzz.choice(samples), words_in(*samples)) for _ in range(9))


def assert_is_advice(error):
    """Python's own `ValueError`, as from `int`, is no sentence."""
    assert str(error).endswith((".", "?")), error


def test_lengths_and_schedules(fuzz):
    for text in any_phrases(
        fuzz, "48h|1 week, 2.5 days|90 mins|mon,thu 20:00|mon-fri at 8pm; sun 12.30|daily 9am"
    ):
        with fuzz.trying(text):
            try:
                span = read_span(text)
            except ValueError as error:
                assert_is_advice(error)
            else:
                assert (span.with_notice(NOW, UTC) if isinstance(span, Schedule) else NOW + span) > NOW


def test_zones(fuzz):
    for text in any_phrases(fuzz, "Europe/Oslo|new york|UTC+2|gmt -3:30|EST|America/Argentina/Salta"):
        with fuzz.trying(text):
            try:
                NOW.astimezone(read_zone(text))
            except ValueError as error:
                assert_is_advice(error)


def test_printed_dates(fuzz):
    clocks = """All times are GMT -5. The time now is 20:30.|UTC + 5:30 hours [ DST ]|03-03-2027, 08:31 PM
        |America/Los Angeles UTC-07:00|today: 1591167600, todayDow: 3|2027-03-04T01:30:00Z GMT +5.5"""
    dates = """2026-07-09T15:10:31-0700|1798166800121|Dec. 25, 2026, 2:49 a.m.|25. März 2026, 08:05
        |25/12/26 10:00|Yesterday, 11:00 PM|Mar 2nd, '25, 3.04pm|2026年3月2日 下午3:04
        |3 de diciembre de 2026 a las 21:00"""
    for clock, date in zip(any_phrases(fuzz, clocks), any_phrases(fuzz, dates), strict=True):
        with fuzz.trying((clock, date)):
            moment = set_clock(clock, NOW, None, day_first=None).fitted_to([date], [clock]).read(date)
            assert moment is None or moment.tzinfo is UTC


@pytest.mark.parametrize("kind", [kind for kind in THREADS if kind != "spirit"])
def test_addresses(fuzz, kind):
    forum = connect({"kind": kind, "url": HOME})
    for text in any_phrases(fuzz, f"{HOME}/{THREADS[kind]}|<{HOME[8:]}/{THREADS[kind]}>|42", count=20):
        with fuzz.trying(text, BadSettings):
            assert forum.thread(text).id


def test_requests_and_their_options(fuzz):
    forum, thread = connect({"kind": "phpbb", "url": HOME}), f"{HOME}/{THREADS['phpbb']}"
    options = 'system=mafia, deadline: 3 days and name="The keep" schools=["Soul"] x={ a = 1 }'
    samples = (
        f"Hi bot, please host this thread: {thread} with {options}, thanks!|!host 42\n- {options}|log in"
    )
    for text in any_phrases(fuzz, samples):
        with fuzz.trying(text, Misread):
            for request in requests_in(Post(id="1", author="Ann", author_id="2", text=text), forum):
                typed_options(" ".join(request.split(" ")[2:]))


def test_the_bounds_of_a_tally(fuzz):
    posts = [Post(id="7", author="Ann", author_id="2", text="", url=f"{HOME}/viewtopic.php?p=7#p7")]
    for text in any_phrases(fuzz, f"#1|7|1,000|{posts[0].url}|{HOME}/comments/a/b/7/?s=1"):
        with fuzz.trying(text, UsageError):
            assert Bound("--from", text).index_in(posts, numbered=1) == 0
