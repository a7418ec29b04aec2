"""Rules about what is said of keywords."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import islice

from leadscrawl.alerts.findings import Occasion, RuleHit, movement
from leadscrawl.alerts.price_rules import PRICE_CHANGED, figures
from leadscrawl.config.alerts import EchoRule, NewMentionRule, SurgeRule
from leadscrawl.graph.stored_ranks import site_ranks
from leadscrawl.keywords.verdicts import sentences_of, snippet
from leadscrawl.records.facts import Run
from leadscrawl.records.mentions import OPINIONS, REMARKS, Mention, MentionSentence, MentionVersion
from leadscrawl.records.offers import Change
from leadscrawl.records.readings import Page
from leadscrawl.reports.scope import Scope
from leadscrawl.store.batches import scan_among
from leadscrawl.store.query import AnyOf, Between, Condition, In, Is, Metric, Not, Where

EXAMPLES = 3
MAX_IDS = 200  # of the mentions behind one alert, that it keeps
_OPINIONS = In("part", OPINIONS)
_URGENCY = {"negative": 2, "positive": 1}


def new_mention(rule: NewMentionRule, occasion: Occasion) -> Iterator[RuleHit]:
    """Once for each story, comment or review, and again when an article gains good or bad news."""
    store, site = occasion.scope.store, occasion.news.site
    ranked = list(site_ranks(store)) if rule.top_sites else []
    if ranked and site not in ranked[: rule.top_sites]:
        return
    where = [*occasion.scope.where(Mention), _OPINIONS, Between("relevance", rule.min_relevance)]
    fresh = _fresh(occasion, where)
    before = _said_before(occasion, fresh)
    stories: dict[str, list[tuple[Mention, MentionSentence]]] = defaultdict(list)
    for mention in sorted(fresh, key=lambda mention: (mention.fetched_at, mention.id)):
        known = before[mention.url, mention.keyword] if mention.part not in REMARKS else set()
        for sentence in sentences_of(mention):
            polarity = sentence["polarity"]
            is_news = not known or (sentence["text"] not in known and polarity in _URGENCY)
            if is_news and (not rule.polarities or polarity in rule.polarities):
                told = f"{mention.keyword} {mention.story or mention.id}"
                stories[f"{told} now {polarity}" if known else told].append((mention, sentence))
    for subject, found in stories.items():
        mention, sentence = max(found, key=lambda pair: _urgency(pair[1]))
        what = f"{sentence['polarity'] or 'new'} mention".capitalize()
        yield RuleHit(
            subject=subject,
            title=f"{what} of {mention.keyword} at {mention.site}: {mention.title or mention.url}",
            lines=[f'"{snippet(sentence)}"', f"{mention.time:%Y-%m-%d}, {mention.url}"],
            site=mention.site,
            url=mention.url,
            keyword=mention.keyword,
            details={
                "polarity": sentence["polarity"],
                "sentence": sentence["text"],
                "snapshot": mention.snapshot,
                "mention_ids": list(dict.fromkeys([mention.id, *(m.id for m, _ in found)])),
            },
        )


def _urgency(sentence: MentionSentence) -> tuple[int, float]:
    return _URGENCY.get(sentence["polarity"] or "", 0), abs(sentence["sentiment"] or 0)


def _said_before(occasion: Occasion, fresh: list[Mention]) -> dict[tuple[str, str], set[str]]:
    """The sentences that earlier versions of these pages had, by address and keyword."""
    earlier = [Between("fetched_at", end=occasion.news.start), Not(In("part", REMARKS))]
    said: dict[tuple[str, str], set[str]] = defaultdict(set)
    urls = (mention.url for mention in fresh)
    for version in scan_among(occasion.scope.store, MentionVersion, "url", urls, earlier):
        said[version.url, version.keyword].update(each["text"] for each in sentences_of(version))
    return said


def mention_surge(rule: SurgeRule, occasion: Occasion) -> Iterator[RuleHit]:
    scope, window = occasion.scope, occasion.last(rule.within)
    start = occasion.time - rule.within
    counted = _counted(scope, start - rule.against)
    fresh = _fresh(occasion, [*counted, window, In("polarity", rule.polarities)])
    for keyword, polarity in sorted({(mention.keyword, mention.polarity) for mention in fresh}):
        where = [*counted, Is("keyword", keyword), Is("polarity", polarity)]
        count = _count(scope, [*where, window])
        before = _count(scope, [*where, Between("time", start - rule.against, start)])
        usual = before * (rule.within / rule.against)
        if count >= rule.at_least and count >= rule.factor * usual:
            yield RuleHit(
                subject=f"{keyword} {polarity}",
                quiet=rule.within,
                title=f"{count} {polarity} mentions of {keyword} in {_spoken(rule.within)}, "
                f"where {usual:.1f} are usual",
                lines=_examples(scope, [*where, window]),
                keyword=keyword,
                details={"polarity": polarity, "mentions": count, "usual": round(usual, 2)}
                | _behind(scope, [*where, window], start, occasion.time),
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
        if (count := _count(shops, where)) >= rule.at_least:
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
                details={"mentions": count, "cut": figures(cut)}
                | _behind(shops, where, cut.time, occasion.time),
            )


def _count(scope: Scope, where: Where) -> int:
    """A story's syndicated copies count as one."""
    metrics = {"all": Metric("count"), "told": Metric("count", "story")}
    metrics["stories"] = Metric("distinct", "story")
    rows = scope.store.aggregate(Mention, where, ["part"], metrics)
    return sum(row["all"] - row["told"] + row["stories"] for row in rows)


def _behind(scope: Scope, where: Where, since: datetime, until: datetime) -> dict[str, object]:
    mentions = scope.store.scan(Mention, where, order=["-time"], limit=MAX_IDS)
    return {"since": since, "until": until, "mention_ids": [mention.id for mention in mentions]}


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
    mentions = scope.store.scan(Mention, where, order=["-relevance", "-time"], limit=MAX_IDS)
    firsts: dict[str, Mention] = {}
    for mention in mentions:
        firsts.setdefault(mention.story or mention.id, mention)
    return [f'"{mention.snippet}" {mention.url}' for mention in islice(firsts.values(), EXAMPLES)]


def _spoken(span: timedelta) -> str:
    minutes = span // timedelta(minutes=1)
    count, unit = (minutes, "minute") if minutes % 60 else (minutes // 60, "hour")
    return f"{count} {unit}{'s' * (count != 1)}"
