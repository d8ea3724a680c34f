from datetime import UTC, datetime, timedelta

import pytest

from pbp_engine.values.times import read_length, read_span, read_zone, show_length, show_moment, zone_named


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("5s", 5),
        ("30m", 1800),
        ("1.5H", 5400),
        ("1d 12h", 129_600),
        ("2 weeks", 1_209_600),
        ("3 hrs", 10_800),
    ],
)
def test_lengths(text, seconds):
    assert read_length(text) == timedelta(seconds=seconds)


@pytest.mark.parametrize(
    "text", ["", "48", "h", "-1h", "0s", "1 month", "53w", "1h and then", "9" * 400 + "d"]
)
def test_what_is_no_length(text):
    with pytest.raises(ValueError, match="length"):
        read_length(text)


@pytest.mark.parametrize(
    ("schedule", "zone", "opened", "due"),
    [
        ("mon,thu 20:00", "Europe/London", "2026-03-26T21:00", "2026-03-30T19:00"),  # over the spring change
        ("mon,thu 20:00", "Europe/London", "2026-10-22T19:00", "2026-10-26T20:00"),  # and the autumn one
        ("sun 01:30", "Europe/London", "2026-03-25T00:00", "2026-03-29T01:30"),  # an hour that is skipped
        ("sun 01:30", "Europe/London", "2026-10-25T00:30", "2026-11-01T01:30"),  # a repeated one falls once
        ("Monday 8pm", "Pacific/Auckland", "2026-01-04T12:00", "2026-01-05T07:00"),
        ("mon,thu 20:00", "UTC", "2026-01-08T19:55", "2026-01-12T20:00"),  # five minutes is no notice
        ("fri-mon 12am; wed 9:30", "UTC+2", "2026-01-05T12:00", "2026-01-07T07:30"),
        ("daily 18:00", "UTC", "2026-01-05T11:00", "2026-01-05T18:00"),
    ],
)
def test_schedules(schedule, zone, opened, due):
    assert read_span(schedule).with_notice(utc(opened), read_zone(zone)) == utc(due)


@pytest.mark.parametrize("text", ["mon", "mon 20", "mon 24:00", "mon 13pm", "moo 20:00", "and 20:00"])
def test_what_is_no_schedule(text):
    with pytest.raises(ValueError, match="days"):
        read_span(text)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("europe/oslo", "Wed 1 Jul, 14:00 CEST"),
        ("New York", "Wed 1 Jul, 08:00 EDT"),
        ("America/Sao_Paulo", "Wed 1 Jul, 09:00 UTC-03"),
        ("GMT+5:30", "Wed 1 Jul, 17:30 UTC+05:30"),
        ("utc", "Wed 1 Jul, 12:00 UTC"),
    ],
)
def test_zones_survive_being_stored(typed, shown):
    assert show_moment(utc("2026-07-01T12:00"), zone_named(str(read_zone(typed)))) == shown


def test_a_length_is_shown_in_a_unit_that_suits_it():
    lengths = (1, 90, 3600, 172_800, 604_800)
    shown = [show_length(timedelta(seconds=seconds)) for seconds in lengths]
    assert shown == ["1 second", "90 seconds", "60 minutes", "48 hours", "7 days"]
