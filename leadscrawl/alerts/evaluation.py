"""Show the rules what each crawl brought, and put their findings in the outbox."""

import logging
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Any

from leadscrawl import clock
from leadscrawl.alerts import health_rule, mention_rules, price_rules, reference_rule
from leadscrawl.alerts.findings import Occasion, RuleHit
from leadscrawl.alerts.outbox import are_digests_held
from leadscrawl.config.alerts import KeywordRule, Rule
from leadscrawl.config.project import Config
from leadscrawl.errors import InputError
from leadscrawl.records.alerts import Alert, PendingAlertCheck
from leadscrawl.records.base import plain, record_id
from leadscrawl.records.facts import Run
from leadscrawl.records.offers import Change
from leadscrawl.reports.filters import Filters
from leadscrawl.reports.position import store_positions
from leadscrawl.reports.scope import Scope
from leadscrawl.store.batches import among
from leadscrawl.store.interface import Store
from leadscrawl.store.locks import wait_for_turn
from leadscrawl.store.query import Between, Is, Metric
from leadscrawl.text import printable

logger = logging.getLogger(__name__)

MAX_LINE_LENGTH = 2500  # a snippet and the longest URL
MAX_TITLE_LENGTH = 400
_FINDERS: dict[str, Callable[[Any, Occasion], Iterator[RuleHit]]] = {
    "change": price_rules.changed,
    "price_drop": price_rules.price_moved,
    "price_rise": price_rules.price_moved,
    "below_reference": reference_rule.below_reference,
    "wide_discount": price_rules.wide_discount,
    "mention_surge": mention_rules.mention_surge,
    "mentions_after_cut": mention_rules.mentions_after_cut,
    "new_mention": mention_rules.new_mention,
    "poor_health": health_rule.poor_health,
}


def check_rules(store: Store, config: Config, *, positions: bool = True) -> list[Alert]:
    """Check the rules against each crawl that they have yet to see, and return the new alerts.

    Crawls count as checked even without rules, so a new rule tells nothing of the past. With
    `positions`, the stored ones are brought up to date, unless more crawls are to end first.
    """
    alerts: list[Alert] = []
    with wait_for_turn(store, "rule checking"):
        # Crawls end in any order, so each is judged with all that the others have brought.
        (newest,) = store.aggregate(Run, (), (), {"end": Metric("max", "finished_at")})
        for news in (pending := list(store.scan(PendingAlertCheck, order=["end"]))):
            time = max(news.end, min(newest["end"] or news.end, clock.now()))
            found = [
                a for rule in config.alerts.rules for a in _check(store, config, rule, news, time)
            ]
            store.put(found)
            store.delete(PendingAlertCheck, [Is("id", news.id)])
            alerts += found
        if positions and pending and not are_digests_held(store):
            store_positions(store, config)
    return alerts


def check_new_mentions(store: Store, config: Config, run: Run) -> None:
    """Alert on the new mentions of a crawl that is still running. Its end repeats none of them."""
    now = clock.now()
    news = PendingAlertCheck(id=run.id, site=run.site, start=run.started_at, end=now, run=run.id)
    with wait_for_turn(store, "rule checking"):
        for rule in (rule for rule in config.alerts.rules if rule.type == "new_mention"):
            store.put(_check(store, config, rule, news, now))


def try_rule(
    store: Store, config: Config, name: str, since: str | None = None, until: str | None = None
) -> Iterator[Alert]:
    """What the rule would have said after each stored run. Nothing is written or sent."""
    rules = {rule.name: rule for rule in config.alerts.rules}
    if name not in rules:
        known = f"Choose from: {', '.join(rules)}." if rules else "Add one under [[alerts.rules]]."
        raise InputError(f"The project file has no rule '{name}'. {known}")
    rule, period = rules[name], Filters.parse(since=since, until=until)
    scope = _scope(store, config, rule)
    announced: dict[str, datetime] = {}
    during = [Between("finished_at", period.since, period.until)]
    for run in store.scan(Run, during, order=["finished_at"]):
        if end := run.finished_at:
            caused = [Is("site", run.site), Between("time", run.started_at), Is("run", run.id)]
            ids = [change.id for change in store.scan(Change, caused)]
            news = PendingAlertCheck(
                id=run.id, site=run.site, start=run.started_at, end=end, run=run.id, changes=ids
            )
            findings = list(_FINDERS[rule.type](rule, Occasion(scope, news, end)))
            yield from _unannounced(rule, findings, end, announced, [])


def _check(
    store: Store, config: Config, rule: Rule, news: PendingAlertCheck, time: datetime
) -> list[Alert]:
    try:
        findings = list(
            _FINDERS[rule.type](rule, Occasion(_scope(store, config, rule), news, time))
        )
    except InputError as error:  # such as a catalogue that was moved: the other rules go on
        logger.warning("The rule '%s' was not checked. %s", rule.name, error)
        return []
    announced = {
        row["subject"]: row["time"]
        for batch in among("subject", (_subject(rule, finding) for finding in findings))
        for row in store.aggregate(Alert, [batch], ["subject"], {"time": Metric("max", "time")})
    }
    everyone = [receiver.name for receiver in config.alerts.receivers]
    receivers = everyone if rule.to is None else list(rule.to)
    return list(_unannounced(rule, findings, time, announced, receivers))


def _scope(store: Store, config: Config, rule: Rule) -> Scope:
    filters = Filters.parse(
        site=rule.sites,
        country=rule.countries,
        tag=rule.tags,
        keyword=rule.keywords if isinstance(rule, KeywordRule) else None,
        language=rule.languages if isinstance(rule, KeywordRule) else None,
    )
    return Scope(store, filters, config)


def _subject(rule: Rule, finding: RuleHit) -> str:
    return record_id(rule.name, finding.subject)


def _unannounced(
    rule: Rule,
    findings: list[RuleHit],
    time: datetime,
    announced: dict[str, datetime],
    receivers: list[str],
) -> Iterator[Alert]:
    for finding in findings:
        subject = _subject(rule, finding)
        last = announced.get(subject)
        if last and (finding.quiet is None or time - last <= finding.quiet):
            continue
        announced[subject] = time
        yield Alert(
            id=record_id(subject, time),
            rule=rule.name,
            time=time,
            title=_line(finding.title, MAX_TITLE_LENGTH),
            message="\n".join(_line(line, MAX_LINE_LENGTH) for line in finding.lines),
            site=finding.site,
            sites=finding.sites or ([finding.site] if finding.site else []),
            url=finding.url,
            product=finding.product,
            keyword=finding.keyword,
            subject=subject,
            details=plain(finding.details),
            waiting_for=list(receivers),
        )


def _line(text: str, limit: int) -> str:
    """Crawled text must not start a new line, least of all in a mail's header."""
    line = " ".join(printable(text).split())
    # Cut in the middle, since the figures follow the name.
    return line if len(line) <= limit else f"{line[: limit // 2]}…{line[1 - limit // 2 :]}"
