"""Rules about what is said of keywords."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from leadscrawl.alerts.findings import Occasion, RuleHit, movement
from leadscrawl.alerts.price_rules import PRICE_CHANGED, figures
from leadscrawl.config.alerts import EchoRule, SurgeRule
from leadscrawl.records.facts import Run
from leadscrawl.records.mentions import Mention
from leadscrawl.records.offers import Change
from leadscrawl.records.readings import Page
from leadscrawl.reports.scope import Scope
from leadscrawl.store.batches import scan_among
from leadscrawl.store.query import AnyOf, Between, Condition, In, Is, Metric, Not, Where

EXAMPLES = 3
_OPINIONS = In("part", ("title", "body", "comment", "review"))  # not a shop's own product texts


def mention_surge(rule: SurgeRule, occasion: Occasion) -> Iterator[RuleHit]:
    scope, window = occasion.scope, occasion.last(rule.within)
    start = occasion.time - rule.within
    counted = _counted(scope, start - rule.against)
    fresh = _fresh(occasion, [*counted, window, In("polarity", rule.polarities)])
    for keyword, polarity in sorted({(mention.keyword, mention.polarity) for mention in fresh}):
        where = [*counted, Is("keyword", keyword), Is("polarity", polarity)]
        count = scope.store.count(Mention, [*where, window])
        before = scope.store.count(Mention, [*where, Between("time", start - rule.against, start)])
        usual = before * (rule.within / rule.against)
        if count >= rule.at_least and count >= rule.factor * usual:
            yield RuleHit(
                subject=f"{keyword} {polarity}",
                quiet=rule.within,
                title=f"{count} {polarity} mentions of {keyword} in {_spoken(rule.within)}, "
                f"where {usual:.1f} are usual",
                lines=_examples(scope, [*where, window]),
                keyword=keyword,
                details={"polarity": polarity, "mentions": count, "usual": round(usual, 2)},
            )


def mentions_after_cut(rule: EchoRule, occasion: Occasion) -> Iterator[RuleHit]:
    """The filters on places choose the shops. The mentions may come from anywhere."""
    shops, window = occasion.scope, occasion.last(rule.within)
    anywhere = shops.changed(sites=(), countries=(), tags=(), languages=())
    counted = _counted(anywhere, occasion.time - rule.within)
    fresh = _fresh(occasion, [*counted, window])
    steep = [PRICE_CHANGED, window, Between("percent", end=-rule.more_than)]
    for keyword in sorted({mention.keyword for mention in fresh}):
        named = shops.changed(keywords=(keyword,)).where(Change)
        cut = shops.store.first(Change, [*named, *steep], order=["time"])
        if cut is None or not any(m.keyword == keyword and m.time >= cut.time for m in fresh):
            continue
        where = [*counted, Is("keyword", keyword), Between("time", cut.time, window.end)]
        if (count := shops.store.count(Mention, where)) >= rule.at_least:
            went = movement(cut.old_price, cut.price, cut.currency)
            yield RuleHit(
                subject=keyword,
                quiet=rule.within,
                title=f"{count} mentions of {keyword} followed a price cut at {cut.site}",
                lines=[f"{cut.name} went {went}: {cut.url}", *_examples(shops, where)],
                site=cut.site,
                url=cut.url,
                product=cut.product,
                keyword=keyword,
                details={"mentions": count, "cut": figures(cut)},
            )


def _counted(scope: Scope, since: datetime) -> list[Condition]:
    """A text without a date is dated by its crawl, which says nothing for a site's first."""
    where = [*scope.where(Mention), _OPINIONS]
    for site, (start, end) in _first_runs(scope).items():
        if end >= since:
            during = Between("time", start, end + timedelta(milliseconds=1))
            where.append(AnyOf([Not(Is("site", site)), Not(during)]))
    return where


def _first_runs(scope: Scope) -> dict[str, tuple[datetime, datetime]]:
    span = {"start": Metric("min", "started_at"), "end": Metric("min", "finished_at")}
    rows = scope.store.aggregate(Run, [Between("pages", 1)], ["site"], span)
    return {row["site"]: (row["start"], row["end"]) for row in rows if row["end"]}


def _fresh(occasion: Occasion, where: Where) -> list[Mention]:
    """What this crawl found on new pages. A new keyword in a page that was known is the past."""
    store, news = occasion.scope.store, occasion.news
    earlier = [Is("site", news.site), Between("pages", 1), Between("started_at", end=news.start)]
    if news.run is None or store.first(Run, earlier) is None:
        return []
    here = [Is("site", news.site), occasion.during_news("fetched_at")]
    found = list(store.scan(Mention, [*where, *here]))
    pages = (mention.page for mention in found if mention.page)
    old = {
        p.id for p in scan_among(store, Page, "id", pages, [Between("fetched_at", end=news.start)])
    }
    return [mention for mention in found if mention.page not in old]


def _examples(scope: Scope, where: Where) -> list[str]:
    mentions = scope.store.scan(Mention, where, order=["-relevance", "-time"], limit=EXAMPLES)
    return [f'"{mention.snippet}" {mention.url}' for mention in mentions]


def _spoken(span: timedelta) -> str:
    minutes = span // timedelta(minutes=1)
    count, unit = (minutes, "minute") if minutes % 60 else (minutes // 60, "hour")
    return f"{count} {unit}{'s' * (count != 1)}"
