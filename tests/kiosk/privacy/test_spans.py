import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiosk.errors import KioskError
from kiosk.privacy.spans import read_span

NOW = datetime(2027, 1, 2, 15, 20, tzinfo=UTC)  # a Saturday, and 16:20 in the hall


@pytest.fixture(autouse=True, scope="module")
def in_central_europe():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    ("start", "end", "since", "until"),
    [
        ("14:00", "14:30", "2027-01-02 14:00", "2027-01-02 14:31"),
        ("2pm", None, "2027-01-02 14:00", "2027-01-02 16:20"),
        (" Yesterday  2:15 PM", "3pm", "2027-01-01 14:15", "2027-01-01 15:01"),
        ("yesterday", "yesterday", "2027-01-01 00:00", "2027-01-02 00:00"),
        ("today", "today", "2027-01-02 00:00", "2027-01-02 16:20"),
        ("monday 9:00", "Tue", "2026-12-28 09:00", "2026-12-30 00:00"),
        ("30 Dec", "Jan 1", "2026-12-30 00:00", "2027-01-02 00:00"),
        ("31/12/2026", "12/31/2026 10:00:05", "2026-12-31 00:00", "2026-12-31 10:00:06"),
        ("2026-12-01T10:00:00Z", "2026-12-02", "2026-12-01 11:00", "2026-12-03 00:00"),
        ("Sat 2 Jan 2027 10:00", "now", "2027-01-02 10:00", "2027-01-02 16:20"),
        (None, "2026-06-30", None, "2026-07-01 00:00"),
    ],
)
def test_times_are_local_and_the_end_is_included(start, end, since, until):
    expected = [text and datetime.fromisoformat(text).astimezone() for text in (since, until)]
    assert list(read_span(start, end, None, NOW)) == expected


def test_an_hour_that_came_twice_is_taken_both_times():
    since, until = read_span("2026-10-25 02:10", "02:19", None, NOW)
    assert until - since == timedelta(minutes=70)


@pytest.mark.parametrize(("last", "minutes"), [("10m", 10), ("10 minutes", 10), ("1.5 H", 90), ("day", 1440)])
def test_a_length_ends_now(last, minutes):
    assert read_span(None, None, last, NOW) == (NOW - timedelta(minutes=minutes), NOW)


@pytest.mark.parametrize(
    ("start", "end", "last", "why"),
    [
        (None, None, None, "give either"),
        ("14:00", None, "1h", "give either"),
        ("", None, None, "not a day or a time"),
        (None, "", None, "not a day or a time"),
        ("14", None, None, "not a day or a time"),
        ("14.30", None, None, "not a day or a time"),
        ("December", None, None, "not a day or a time"),
        ("2026-02-30", None, None, "not a day or a time"),
        ("14:00 PST", None, None, "not a day or a time"),
        ("01/02/2026", None, None, "either of two days"),
        ("17:00", None, None, "has not come yet"),
        (None, "2072-01-01", None, "has not come yet"),
        ("14:00", "13:00", None, "is not after"),
        (None, None, "10", "not a length"),
        (None, None, "2 months", "not a length"),
    ],
)
def test_what_is_unclear_is_refused(start, end, last, why):
    with pytest.raises(KioskError, match=why):
        read_span(start, end, last, NOW)


_PARTS = st.sampled_from(["2026", "-", "/", ":", " ", "0", "12", "31", "pm", "feb", "mon", "today", "+", "9" * 20, "z"])
_TYPED = st.none() | st.text(max_size=8) | st.lists(_PARTS, max_size=7).map("".join)


@given(_TYPED, _TYPED)
def test_anything_typed_gives_a_past_span_or_one_line(start, end):
    with suppress(KioskError):
        span = read_span(start, end, None, NOW)
        assert span.until <= NOW
        assert span.since is None or span.since < span.until
        assert (span.since is None) == (start is None)
