"""What was set up in the dashboard joins the project's settings, and never replaces them."""

from datetime import timedelta

from leadscrawl.config.alerts import PriceRule
from leadscrawl.config.project import Config
from leadscrawl.config.sites import SiteSettings
from leadscrawl.decisions.added import add_settings, added_in_force, remove_setting, with_added


def test_added_sites_join_those_of_the_project_file(either_store):
    config = Config(sites=[{"url": "a.example", "every": "2d"}], crawl={"delay": 5})
    assert list(config.all_sites) == ["a.example"]
    added = {name: SiteSettings(url=name, every="6h") for name in ("a.example", "b.example")}
    add_settings(either_store, "site", added)
    merged = with_added(either_store, config)
    every = {name: merged.timing(name).every for name in merged.all_sites}
    assert every == {"a.example": timedelta(days=2), "b.example": timedelta(hours=6)}
    assert merged.crawl_settings("b.example").delay == 5
    assert with_added(either_store, merged) == merged
    assert added_in_force(either_store, merged, "site") == {"b.example"}

    remove_setting(either_store, "site", "b.example")
    assert list(with_added(either_store, config).all_sites) == ["a.example"]


def test_an_added_rule_outlives_its_receiver(store):
    rule = PriceRule(name="cuts", type="price_drop", more_than=5, to=["log", "gone"])
    add_settings(store, "rule", {"cuts": rule})
    config = Config(alerts={"receivers": [{"name": "log", "type": "jsonl", "path": "a.jsonl"}]})
    (merged,) = with_added(store, config).alerts.rules
    assert (merged.more_than, merged.to) == (5, ("log",))
