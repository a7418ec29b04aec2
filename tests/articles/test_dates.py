from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leadscrawl.articles.dates import Notation, completed_by_url, date_in_url, parse_date

DAY_FIRST, MONTH_FIRST = Notation(), Notation("en", month_first=True)


@pytest.mark.parametrize(
    "text",
    [
        *("March 4th, 2021", "Thu, 4 Mar '21", "4th of March 2021", "2021-03-04", "20210304"),
        *("4. März 2021", "jeudi 4 mars 2021", "4 de marzo de 2021", "4 marzo 2021", "4.3.21"),
        *("4 de março de 2021", "4 maart 2021", "4 marca 2021", "4. března 2021", "04/03/2021"),
        *("4 марта 2021 г.", "4 Mart 2021", "2021年3月4日", "2021. 3. 4.", "2021년 3월 4일"),
        *("2021. március 4.", "4 Μαρτίου 2021", "4 مارس 2021", "4 मार्च 2021", "4 มีนาคม 2564"),
        *("２０２１年３月４日", "3月 4, 2021", "4. maaliskuuta 2021", "04-Mar-2021"),
    ],
)
def test_one_day_in_many_spellings(text):
    assert parse_date(text, DAY_FIRST) == "2021-03-04"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2021-03-04T09:30:00.000Z", "2021-03-04T09:30:00+00:00"),
        ("2021-03-04 23:30:00 -0500", "2021-03-04T23:30:00-05:00"),
        ("Thu, 04 Mar 2021 09:30:00 +0100", "2021-03-04T09:30:00+01:00"),
        ("1614850200000", "2021-03-04T09:30:00+00:00"),
        ("March 4, 2021 at 12:05 am", "2021-03-04T00:05"),
        ("4 mars 2021 à 15h05", "2021-03-04T15:05"),
    ],
)
def test_the_time_and_its_zone_are_kept(text, value):
    assert parse_date(text, DAY_FIRST) == value


@pytest.mark.parametrize(
    "text",
    [
        *("yesterday", "3 hours ago", "March 2021", "© 2021", "March 4", "31 February 2021"),
        *("0001-01-01T00:00:00Z", "1970-01-01", "12 comments 2021", "10.1.12.14", "9:30:15"),
        *("19/11/44", "2099-12-31"),
    ],
)
def test_no_date_is_invented(text):
    assert parse_date(text, DAY_FIRST) is None


def test_the_order_of_day_and_month():
    assert parse_date("03/04/2021", MONTH_FIRST) == "2021-03-04"
    assert parse_date("03/04/2021", DAY_FIRST) == "2021-04-03"
    assert parse_date("03.04.2021", MONTH_FIRST) == "2021-04-03"
    assert parse_date("13/04/2021", MONTH_FIRST) == "2021-04-13"
    assert parse_date("04/13/2021", DAY_FIRST) == "2021-04-13"


def test_a_month_that_languages_disagree_on_needs_the_language():
    values = [parse_date("4 listopada 2021", Notation(code)) for code in ("pl", "hr", "en")]
    assert values == ["2021-11-04", "2021-10-04", None]


def test_dates_in_addresses():
    assert date_in_url("/2021/03/04/boots/") == "2021-03-04"
    assert date_in_url("/p/20219934/") is None
    assert completed_by_url("Mar 4", "/2021/03/boots.html", DAY_FIRST) == "2021-03-04"
    assert completed_by_url("Apr 4", "/2021/03/boots.html", DAY_FIRST) is None


@given(
    st.dates(date(1990, 1, 1), date(2060, 1, 1)),
    st.sampled_from(["%d %B %Y", "%b %d, %Y", "%Y/%m/%d", "%d.%m.%Y", "Posted %A, %d-%m-%Y by"]),
)
def test_a_written_day_reads_back(day, form):
    assert parse_date(day.strftime(form), DAY_FIRST) == day.isoformat()


@given(st.lists(st.sampled_from([*"0123456789٣-/.:T+Z ,'年月", "2021", "may", "99"])).map("".join))
def test_any_text_gives_a_valid_date_or_none(text):
    value = parse_date(text, MONTH_FIRST)
    assert value is None or 1980 <= datetime.fromisoformat(value).year < 2100
