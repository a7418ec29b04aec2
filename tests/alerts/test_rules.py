import tomllib
from datetime import timedelta
from pathlib import Path
from typing import get_args

import pytest
from pydantic import ValidationError

from leadscrawl.alerts.evaluation import check_rules, try_rule
from leadscrawl.config.alerts import Receiver, Rule
from leadscrawl.config.project import Config
from leadscrawl.matching.update import update_matches
from leadscrawl.offers.update import update_changes
from leadscrawl.records.alerts import Alert
from leadscrawl.records.base import record_id
from leadscrawl.records.mentions import Mention
from leadscrawl.records.ranks import Rank
from leadscrawl.records.readings import Page
from tests.offers.shops import BLOCKED, DOWN, GONE, Shop, day

MANUAL = (Path(__file__).parents[2] / "docs" / "alerts.md").read_text(encoding="utf-8")
EXAMPLES = [tomllib.loads(part.partition("```")[0]) for part in MANUAL.split("```toml\n")[1:]]


def watching(*rules, **settings):
    named = [{"name": rule["type"], **rule} for rule in rules]
    return Config.model_validate({"alerts": {"rules": named}, **settings})


def documented(kind):
    """The manual's own example, so that what users copy is what is tested."""
    rules = (rule for example in EXAMPLES for rule in example.get("alerts", {}).get("rules", ()))
    return watching(next(rule for rule in rules if rule["type"] == kind) | {"to": []})


def crawl(shop, config, number, today=None, **options):
    shop.crawl(number, today, **options)
    update_matches(shop.store, shop.site)
    return [alert.title for alert in check_rules(shop.store, config)]


def test_a_scripted_history_gives_exactly_the_true_alerts(store):
    config = watching(
        {"type": "price_drop", "more_than": 20},
        {"type": "price_rise"},
        {"type": "change", "changes": ["restocked", "disappeared"]},
        {"type": "poor_health"},
    )
    shop = Shop(store)
    shop.add("p3", availability="OutOfStock")
    assert crawl(shop, config, 0) == []
    for path, price in [("p0", "79"), ("p1", "80"), ("p2", "101"), ("p3", "100")]:
        shop.add(path, price=price)
    assert crawl(shop, config, 1) == [
        "Thing p0 went from 100.00 to 79.00 EUR (-21.0%) at shop.example",
        "Thing p2 went from 100.00 to 101.00 EUR (+1.0%) at shop.example",
        "Thing p3 is back in stock at shop.example",
    ]
    assert crawl(shop, config, 2, shop.everywhere(BLOCKED)) == [
        "shop.example is in poor health: 100% of the requests were blocked"
    ]
    assert crawl(shop, config, 3, shop.everywhere(DOWN)) == []  # the same spell
    shop.pages["p4"] = GONE
    assert crawl(shop, config, 4) == []
    assert crawl(shop, config, 5, only=["", "all"]) == []
    assert crawl(shop, config, 6) == ["Thing p4 disappeared at shop.example"]
    assert crawl(shop, config, 7, shop.everywhere(DOWN)) == [
        "shop.example is in poor health: no page could be read"
    ]

    live = sorted((alert.id, alert.title) for alert in store.scan(Alert))
    tried = (a for rule in config.alerts.rules for a in try_rule(store, config, rule.name))
    assert sorted((alert.id, alert.title) for alert in tried) == live


def test_replays_imports_and_new_rules_do_not_announce_the_past(store):
    shop, config = Shop(store), watching({"type": "change"})
    crawl(shop, Config(), 0)
    crawl(shop, Config(), 1, shop.each(price="50"))
    update_changes(store, shop.site, rebuild=True)
    assert crawl(shop, config, -1, shop.each(price="70"), source="import") == []
    assert crawl(shop, config, 2, shop.each(price="60"), source="import") == []
    assert len(list(try_rule(store, config, "change"))) == 30
    assert store.count(Alert) == 0


def test_a_crash_after_the_alerts_were_written_does_not_double_them(store, monkeypatch):
    shop, config = Shop(store, size=1), watching({"type": "change"})
    crawl(shop, config, 0)
    shop.crawl(1, shop.each(price="50"))
    with monkeypatch.context() as patch:
        delete = store.delete
        patch.setattr(store, "delete", lambda k, w: 0 if k.table == "news" else delete(k, w))
        assert len(check_rules(store, config)) == 1
    assert check_rules(store, config) == []


def test_held_events_are_announced_when_they_are_released(store):
    shop, config = Shop(store), watching({"type": "change"})
    crawl(shop, config, 0)
    shop.pages |= {f"p{number}": GONE for number in range(6)}
    assert crawl(shop, config, 1) + crawl(shop, config, 2) == []
    shop.release()
    assert len(check_rules(store, config)) == 6


@pytest.mark.parametrize(
    ("filters", "count"),
    [
        ({"keywords": "adidas"}, 1),
        ({"sites": ["https://www.shop.example/"]}, 2),
        ({"sites": ["other.example"]}, 0),
        ({"countries": "fr"}, 0),
        ({"tags": "rivals"}, 0),
    ],
)
def test_filters_narrow_a_rule(store, filters, count):
    shop, config = Shop(store, size=1), watching({"type": "price_drop", **filters})
    shop.add("shoe", name="Adidas Samba")
    crawl(shop, config, 0)
    assert len(crawl(shop, config, 1, shop.each(price="50"))) == count


def test_a_price_below_reference_is_announced_once_for_each_price(store, tmp_path):
    catalogue = tmp_path / "catalogue.csv"
    catalogue.write_text("name,gtin,price,currency\nKettle,4006381333931,100,EUR\n")
    config = watching(
        {"type": "below_reference", "more_than": 5}, compare={"catalogue": str(catalogue)}
    )
    shop = Shop(store, size=0)
    told = []
    for number, price in enumerate(["96", "90", "90", "100", "90"]):
        shop.add("kettle", name="Kettle", gtin="4006381333931", price=price)
        told.append(crawl(shop, config, number))
    below = ["Kettle is 10.0% below reference at shop.example"]
    assert told == [[], below, [], [], below]


def test_a_rule_that_cannot_be_checked_stops_no_other(store, caplog):
    config = watching({"type": "below_reference"}, {"type": "poor_health"})
    shop = Shop(store)
    assert len(crawl(shop, config, 0, shop.everywhere(DOWN))) == 1
    assert "Set 'catalogue'" in caplog.text


@pytest.fixture
def market(store):
    """Eleven German shops, ranked in order, and a French one that outranks them."""
    shops = [
        Shop(store, f"s{n:02}.example", size=0, country="DE" if n else "FR") for n in range(12)
    ]
    for place, shop in enumerate(shops):
        shop.add("shoe", name="Samba", brand="adidas", gtin="4006381333931")
        shop.add("boot", name="Boot", brand="Zenith", gtin="5901234123457")
        crawl(shop, Config(), 0)
        store.put([Rank(id=shop.site, day=day(0), site=shop.site, rank=1 / (1 + place))])
    return shops


@pytest.mark.parametrize(
    ("cuts", "fires"),
    [
        ([(1, 1, "79"), (2, 1.2, "70"), (10, 1.9, "60")], True),
        ([(1, 1, "79"), (2, 1, "79"), (3, 1, "89"), (3, 1.5, "79")], True),  # in two steps
        ([(1, 1, "79"), (2, 1, "79"), (3, 1, "80")], False),  # not more than 20%
        ([(1, 1, "79"), (2, 1.5, "79"), (3, 2.1, "79")], False),  # not within 24 hours
        ([(1, 1, "79"), (2, 1, "79"), (11, 1, "79")], False),  # not in the top 10
        ([(0, 1, "79"), (1, 1, "79"), (2, 1, "79")], False),  # not in Germany
        ([(1, 1, "79"), (1, 1.1, "100"), (2, 1.2, "79"), (3, 1.2, "79")], False),  # taken back
    ],
)
def test_a_discount_in_three_of_the_top_ten_shops_of_germany(market, cuts, fires):
    config = documented("wide_discount")
    told = [crawl(market[n], config, time, market[n].each(price=price)) for n, time, price in cuts]
    assert told.pop() == (["Samba was cut by more than 20% in 3 of 10 shops"] if fires else [])
    assert not any(told)
    if fires:
        assert crawl(market[5], config, 1.95, market[5].each(price="50")) == []


def test_without_ranks_the_largest_shops_are_the_top(market):
    market[0].store.delete(Rank, [])
    config = watching({"type": "wide_discount", "keywords": "adidas", "shops": 1, "top": 1})
    market[7].add("more")
    told = [crawl(market[n], config, 1, market[n].each(price="50")) for n in (7, 0)]
    assert list(map(len, told)) == [1, 0]


def publish(news, number, count, polarity="negative", age=0.01, **fields):
    """Mentions that the crawl on that day finds, published `age` days before it."""
    news.store.put(
        Mention(
            id=record_id(number, polarity, age, place),
            snapshot="snapshot",
            site=news.site,
            url=f"https://{news.site}/{number}/{place}",
            fetched_at=day(number),
            time=day(number) - timedelta(days=age),
            polarity=polarity,
            snippet="Something was said",
            **{"keyword": "adidas", "part": "body", **fields},
        )
        for place in range(count)
    )


@pytest.fixture
def news(store):
    """A news site with two negative mentions a day."""
    site = Shop(store, "news.example", size=0)
    for number in range(8):
        publish(site, number, 2)
        assert crawl(site, documented("mention_surge"), number) == []
    return site


@pytest.mark.parametrize(
    ("mentions", "told"),
    [
        ({"count": 6}, ["6 negative mentions of adidas in 24 hours, where 2.0 are usual"]),
        (
            {"count": 5, "polarity": "positive"},
            ["5 positive mentions of adidas in 24 hours, where 0.0 are usual"],
        ),
        ({"count": 5}, []),
        ({"count": 30, "polarity": "neutral"}, []),
        ({"count": 30, "age": 40}, []),
        ({"count": 30, "part": "description"}, []),
        ({"count": 30, "keyword": "zenith"}, []),
    ],
)
def test_positive_or_negative_mentions_that_grow_sharply(news, mentions, told):
    publish(news, 8, **mentions)
    assert crawl(news, documented("mention_surge"), 8) == told


def test_a_new_site_is_no_surge(news):
    other, config = Shop(news.store, "blog.example", size=0), documented("mention_surge")
    publish(other, 7.9, 30, age=0)
    publish(news, 8, 2)
    assert crawl(other, config, 7.9) + crawl(news, config, 8) == []


def test_a_new_keyword_in_known_pages_is_no_surge(news):
    page = Page(id="known", snapshot="first", site=news.site, url="/", fetched_at=day(1))
    news.store.put([page])
    publish(news, 7, 30, "positive")  # by a replay
    publish(news, 7.5, 30, "positive", age=0, page=page.id)
    assert crawl(news, documented("mention_surge"), 7.5) == []


@pytest.mark.parametrize(
    ("price", "age", "fires"), [("60", 0.01, True), ("90", 0.01, False), ("60", 0.9, False)]
)
def test_mentions_that_follow_a_steep_price_cut(news, price, age, fires):
    shop, config = Shop(news.store, size=0), documented("mentions_after_cut")
    shop.add("shoe", name="adidas Samba")
    assert crawl(shop, config, 7) + crawl(shop, config, 7.5, shop.each(price=price)) == []
    publish(news, 8, 3, age=age)
    told = ["3 mentions of adidas followed a price cut at shop.example"]
    assert crawl(news, config, 8) == (told if fires else [])
    publish(news, 8.1, 3, age=age)
    assert crawl(news, config, 8.1) == []


@pytest.mark.parametrize(
    ("rule", "complaint"),
    [
        ({"type": "price_fall"}, "price_drop"),
        ({"type": "price_drop", "percent": 5}, "percent"),
        ({"type": "price_drop", "to": "nobody"}, "no receiver"),
        ({"type": "price_drop", "countries": "Germany"}, "two letters"),
        ({"type": "wide_discount", "within": 24}, "24h"),
        ({"type": "wide_discount", "top": 2}, "raise 'top'"),
    ],
)
def test_a_faulty_rule_is_refused(rule, complaint):
    with pytest.raises(ValidationError, match=complaint):
        watching(rule)


def test_the_manuals_examples_are_valid_and_survive_a_dump():
    parts = {
        key: [one for example in EXAMPLES for one in example.get("alerts", {}).get(key, ())]
        for key in ("rules", "receivers")
    }
    config = Config.model_validate({"alerts": parts})
    assert Config.model_validate_json(config.model_dump_json()) == config


@pytest.mark.parametrize("kind", [*get_args(Rule), *get_args(Receiver)])
def test_the_manual_names_every_type_and_setting(kind):
    sections = MANUAL.split("\n#")
    shared = "".join(s for s in sections if s.startswith(("# Rules\n", "# Receivers\n")))
    for name in get_args(kind.model_fields["type"].annotation):
        (own,) = (section for section in sections if f"`{name}`" in section.partition("\n")[0])
        assert [field for field in kind.model_fields if f"`{field}`" not in own + shared] == []
