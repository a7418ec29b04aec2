"""What every store must do. Each test runs on SQLite and on a real search server."""

import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest

from leadscrawl.records import TABLES
from leadscrawl.records.base import columns
from leadscrawl.records.readings import Offer, Page
from leadscrawl.records.state import Tag
from leadscrawl.store.query import AnyOf, Between, In, Is, Metric, Not, Period, Words

SUNDAY = datetime(2026, 3, 1, 23, 30, tzinfo=UTC)
AWKWARD = 'it\'s "quoted"; DROP TABLE x -- %_* 雲取 ß 😀\n\\'


@pytest.fixture
def store(either_store):
    return either_store


def offer(id, **values):
    defaults = {"site": "a.example", "url": "u", "fetched_at": SUNDAY, "run": "r", "product": "p"}
    return Offer(id=id, snapshot="s", **defaults | values)


def page(id, title, text=None):
    return Page(id=id, snapshot="s", site="a", url="u", fetched_at=SUNDAY, title=title, text=text)


def ids(records):
    return [record.id for record in records]


def test_every_table_gives_back_what_it_was_given(store):
    values = {
        "keyword": AWKWARD,
        "keywords": [AWKWARD, "b"],
        "text": AWKWARD * 2000,
        "integer": 2**40,
        "float": 0.1 + 0.2,
        "boolean": True,
        "money": Decimal("99999999999.9999"),
        "time": SUNDAY + timedelta(milliseconds=7),
        "bytes": bytes(range(256)),
        "json": {"a.b": [1, None, {"c": AWKWARD}], "d": 0.5},
    }
    records = [kind(**{n: values[t] for n, t in columns(kind).items()}) for kind in TABLES]
    store.put(records)
    for record in records:
        assert store.get(type(record), AWKWARD) == record
        assert list(store.scan(type(record))) == [record]


def test_missing_values_stay_missing_and_money_keeps_its_cents(store):
    store.put([offer("1"), offer("2", price=Decimal("1299"))])
    assert store.get(Offer, "1") == offer("1")
    assert str(store.get(Offer, "2").price) == "1299.00"
    assert store.get(Offer, "3") is None


def test_put_deletes_in_the_same_step_and_a_write_wins(store):
    store.put([offer("1"), offer("2"), offer("3"), page("1", "red kettle"), page("2", "red pot")])
    assert store.count(Offer) == 3
    doomed = [(Offer, "1"), (Page, "1"), (Offer, "2"), (Offer, "never there"), (Offer, "1")]
    store.put([offer("2", name="new"), offer("4")], deleting=iter(doomed))
    assert list(store.scan(Offer, order=["id"])) == [offer("2", name="new"), offer("3"), offer("4")]
    assert ids(store.scan(Page, [Words("red")])) == ["2"]
    store.put([], deleting=[(Offer, "3")])
    assert (store.get(Offer, "3"), store.count(Offer)) == (None, 2)


def test_a_put_that_fails_deletes_nothing(store):
    def failing():
        yield offer("2")
        raise RuntimeError

    store.put([offer("1")])
    with pytest.raises(RuntimeError):
        store.put(failing(), deleting=[(Offer, "1")])
    assert ids(store.scan(Offer)) == ["1"]


def test_put_replaces_and_the_last_of_a_batch_wins(store):
    store.put([offer("1", name="old", sku="x")])
    store.put([offer("1", name="newer"), offer("1", name="newest")])
    assert list(store.scan(Offer)) == [offer("1", name="newest")]


def test_of_racing_creates_and_swaps_exactly_one_wins(store):
    tags = [Tag(id="t", tag=str(n), site="a") for n in range(6)]
    with ThreadPoolExecutor(6) as pool:
        created = list(pool.map(store.create, tags))
        first = store.get(Tag, "t")
        swapped = list(pool.map(lambda tag: store.swap(first, replace(tag, site="b")), tags))
    assert [tag for tag, won in zip(tags, created, strict=True) if won] == [first]
    assert swapped.count(True) == 1
    assert store.get(Tag, "t") == replace(tags[swapped.index(True)], site="b")
    assert not store.swap(Tag(id="absent", tag="x", site="a"), first)


def test_words_ignore_case_and_accents_and_follow_changes(store):
    store.put(
        [page("1", "Café CRÈME", "mit Süßholz"), page("2", "creme"), page("3", "軽量登山ザック")]
    )

    def found(text):
        return ids(store.scan(Page, [Words(text)], order=["id"]))

    assert found("crème") == ["1", "2"]
    assert found("cafe SÜSSHOLZ") == ["1"]
    assert found("登山") == ["3"]
    assert found("山登") == found("caf") == found('" OR *') == found("") == []
    store.put([page("1", "tea")])
    store.delete(Page, [Is("id", "2")])
    assert (found("creme"), found("tea")) == ([], ["1"])


def test_periods_start_in_utc_and_weeks_on_monday(store):
    store.put([offer("1"), offer("2", fetched_at=SUNDAY + timedelta(hours=1))])

    def starts(unit):
        rows = store.aggregate(Offer, [], [Period("fetched_at", unit)], {"n": Metric("count")})
        return [(row["period"].strftime("%m-%d %H %Z"), row["n"]) for row in rows]

    assert starts("hour") == [("03-01 23 UTC", 1), ("03-02 00 UTC", 1)]
    assert starts("day") == [("03-01 00 UTC", 1), ("03-02 00 UTC", 1)]
    assert starts("week") == [("02-23 00 UTC", 1), ("03-02 00 UTC", 1)]
    assert starts("month") == [("03-01 00 UTC", 2)]


def test_an_aggregate_of_nothing_is_one_empty_row(store):
    metrics = {f: Metric(f, "price") for f in ("count", "distinct", "min", "sum", "mean")}
    assert list(store.aggregate(Offer, [], (), metrics)) == [
        {"count": 0, "distinct": 0, "min": None, "sum": None, "mean": None}
    ]
    assert list(store.aggregate(Offer, [], ["site"], metrics)) == []


def test_a_list_field_gives_a_group_for_each_member(store):
    store.put([offer("1", labels=["a", "b"]), offer("2", labels=["b"]), offer("3")])
    rows = store.aggregate(Offer, [], ["labels"], {"n": Metric("count")})
    assert [(row["labels"], row["n"]) for row in rows] == [(None, 1), ("a", 1), ("b", 2)]


def test_paging_goes_past_ten_thousand_hits_and_groups(store):
    tags = [
        Tag(id=f"{n:05}", tag=f"t{n:05}", site="a", url=None if n % 2 else "u")
        for n in range(10_500)
    ]
    store.put(tags)
    assert ids(store.scan(Tag, order=["-url"])) == ids(tags[::2] + tags[1::2])
    assert list(store.scan(Tag, order=["tag"], offset=10_200, limit=3)) == tags[10_200:10_203]
    rows = list(store.aggregate(Tag, [], ["tag"], {"sites": Metric("distinct", "site")}))
    assert rows == [{"tag": tag.tag, "sites": 1} for tag in tags]
    assert store.count(Tag, [In("tag", [f"t{n:05}" for n in range(5000, 75_000)])]) == 5500


def test_a_scan_survives_writes_and_deletes(store):
    store.put([Tag(id=f"{n:04}", tag="old", site="a") for n in range(1500)])
    seen = []
    for tag in store.scan(Tag, [Is("tag", "old")], order=["id"]):
        seen.append(tag.id)
        if len(seen) % 400 == 0:
            store.put([Tag(id=id, tag="new", site="a") for id in seen[-400:]])
    assert seen == [f"{n:04}" for n in range(1500)]
    assert store.delete(Tag, [Is("tag", "new")]) == 1200
    assert store.count(Tag) == 300


CHOICES = {
    "sku": [None, "a", "B", "é", "雲", AWKWARD],
    "price": [None, *map(Decimal, ("0.07", "0.0725", "19.99", "20.00", "1149.10"))],
    "rating": [None, 0.5, 4.25],
    "review_count": [None, 0, 7],
    "fetched_at": [SUNDAY + timedelta(days=days) for days in (0, 1, 40)],
}


def random_condition(dice, depth=0):
    """A condition, and the same in Python."""
    field = dice.choice(list(CHOICES))
    values = [value for value in CHOICES[field] if value is not None]
    form = dice.randrange(6 if depth < 2 else 4)
    if form == 0:
        value = dice.choice(CHOICES[field])
        return Is(field, value), lambda o: getattr(o, field) == value
    if form == 1:
        some = dice.sample(values, dice.randrange(3))
        return In(field, some), lambda o: getattr(o, field) in some
    if form == 2:
        low, high = sorted(dice.choices(values, k=2))
        return Between(
            field, low, high
        ), lambda o: getattr(o, field) in [v for v in values if low <= v < high]
    if form == 3:
        label = dice.choice(["x", "y", None])
        return Is("labels", label), lambda o: label in o.labels if label else not o.labels
    (one, holds), (other, also) = (random_condition(dice, depth + 1) for _ in range(2))
    if form == 4:
        return Not(one), lambda o: not holds(o)
    return AnyOf([one, other]), lambda o: holds(o) or also(o)


def test_random_queries_agree_with_plain_python(store):
    dice = random.Random(7)
    offers = [
        offer(
            f"{n:03}",
            labels=dice.sample(["x", "y"], dice.randrange(3)),
            **{field: dice.choice(values) for field, values in CHOICES.items()},
        )
        for n in range(120)
    ]
    store.put(offers)
    for _ in range(80):
        condition, holds = random_condition(dice)
        field, descending = dice.choice(list(CHOICES)), dice.random() < 0.5
        matching = [o for o in offers if holds(o)]
        present = [o for o in matching if getattr(o, field) is not None]
        expected = sorted(present, key=lambda o: getattr(o, field), reverse=descending)
        expected += [o for o in matching if getattr(o, field) is None]
        order = ["-" * descending + field]
        assert ids(store.scan(Offer, [condition], order=order)) == ids(expected), condition
        assert list(store.scan(Offer, [condition], order=order, offset=2, limit=3)) == expected[2:5]

        metrics = {f: Metric(f, "price") for f in ("min", "max", "sum", "mean", "distinct")}
        rows = list(store.aggregate(Offer, [condition], [field], metrics))
        keys = [None] * (len(present) < len(matching)) + sorted(
            {getattr(o, field) for o in present}
        )
        assert [row[field] for row in rows] == keys
        for row in rows:
            prices = [o.price for o in matching if getattr(o, field) == row[field] and o.price]
            assert row["distinct"] == len(set(prices))
            if prices:
                assert (row["min"], row["max"], row["sum"]) == (
                    min(prices),
                    max(prices),
                    sum(prices),
                )
                assert row["mean"] == round(sum(prices) / len(prices), 4)


def test_paging_by_a_time_or_number_that_some_records_lack(store):
    pages = [page(f"{n:03}", "t") for n in range(450)]
    for each in pages[:100]:
        each.published, each.sentiment = SUNDAY, 0.5
    store.put(pages)
    for order in ("published", "-published", "sentiment", "-sentiment"):
        assert ids(store.scan(Page, order=[order])) == ids(pages)


def test_an_empty_id_is_not_found(either_store):
    assert either_store.get(Offer, "") is None
