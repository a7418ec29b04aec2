"""What a request asks for. All of a view's state is in its URL."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, cast
from urllib.parse import quote, urlencode

from leadscrawl.clock import now
from leadscrawl.config.project import Config
from leadscrawl.errors import InputError
from leadscrawl.records.alerts import Alert
from leadscrawl.records.mentions import OPINIONS
from leadscrawl.records.state import Site
from leadscrawl.reports.filters import Direction, Filters, choice
from leadscrawl.reports.options import MAX_COUNT, Options, period_end, period_start
from leadscrawl.reports.registry import run_report
from leadscrawl.reports.result import Result
from leadscrawl.reports.scope import Scope
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Unit
from leadscrawl.web.controls import Refused
from leadscrawl.web.wording import COLOURS
from leadscrawl.web.workspace import Workspace

Source = Callable[[Options], Result]  # given the sorting and paging

# The filters that a link to another view takes along.
SHARED = (
    "keyword",
    "site",
    "country",
    "language",
    "tag",
    "since",
    "until",
    "min_relevance",
    "listings",
)
LISTING_PARTS = ("product_name", "description")

PERIODS = {"day": "Day", "week": "Week", "month": "Month"}

_CODES = ("site", "country", "language", "change", "part", "polarity")
_LISTS = (*_CODES, "tag", "word")


class NotFoundError(InputError):
    """The address names something that the store does not have."""


class ViewRequest:
    """One request for a view: the store, the settings, and the parameters of its URL."""

    def __init__(
        self,
        store: Store,
        config: Config,
        path: str,
        query: Mapping[str, Sequence[str]],
        workspace: Workspace | None = None,
    ) -> None:
        """`path` is the page's, quoted, even when its JSON was asked for.

        Without a `workspace`, the dashboard is read-only.
        """
        self.store, self.config, self.path, self.workspace = store, config, path, workspace
        self.refused: Refused | None = None
        given = {name: [v.strip() for v in values if v.strip()] for name, values in query.items()}
        for name in given.keys() & _CODES:  # they hold no comma themselves
            given[name] = [
                code for v in given[name] for code in map(str.strip, v.split(",")) if code
            ]
        self.query = {name: values for name, values in given.items() if values}

    @property
    def address(self) -> str:
        """This very page, with all its parameters."""
        return link(self.path, **self.query)

    @property
    def work(self) -> Workspace:
        """The workspace, for views and actions that a read-only dashboard never reaches."""
        assert self.workspace
        return self.workspace

    def without(self, *names: str) -> "ViewRequest":
        """The same request, less some parameters."""
        query = {name: values for name, values in self.query.items() if name not in names}
        return ViewRequest(self.store, self.config, self.path, query, self.workspace)

    def all(self, name: str) -> list[str]:
        """Every value of a parameter, without the blank ones."""
        return self.query.get(name, [])

    def one(self, name: str, default: str = "") -> str:
        """A parameter's last value."""
        return self.query.get(name, [default])[-1]

    def chosen(self, name: str, allowed: Iterable[str]) -> str:
        """A parameter that must be one of `allowed`, whose first is the default."""
        allowed = list(allowed)
        return choice(self.one(name, allowed[0]), f"'{name}' named", allowed)

    def unit(self, default: Unit = "day") -> Unit:
        """The length of a chart's periods."""
        return cast(Unit, choice(self.one("period", default), "period", PERIODS))

    def number(self, name: str, default: int, most: int = MAX_COUNT) -> int:
        """A parameter that must be a whole number from 1 to `most`."""
        given = self.one(name, str(default))
        if not (given.isdecimal() and len(given) < 20 and 1 <= int(given) <= most):
            raise InputError(f"Give '{name}' as a whole number from 1 to {most:,}.")
        return int(given)

    @cached_property
    def whole(self) -> Scope:
        """The store without any filter."""
        return Scope(self.store, Filters(), self.config)

    @cached_property
    def scope(self) -> Scope:
        """The store under the URL's filters. Raises InputError for a wrong one."""
        relevance = self.one("min_relevance")
        if relevance and not relevance.replace(".", "", 1).isdecimal():
            raise InputError("Give 'min_relevance' as a number, such as 0.5.")
        lists: dict[str, Any] = {name: self.all(name) for name in _LISTS}
        if not lists["part"]:
            lists["part"] = (*OPINIONS, *(LISTING_PARTS if self.one("listings") else ()))
        filters = Filters.parse(
            keyword=self.keywords("keyword"),
            direction=cast(Direction, self.one("direction")) or None,
            since=self.one("since"),
            until=self.one("until"),
            min_relevance=float(relevance) if relevance else None,
            **lists,
        )
        return Scope(self.store, replace(filters, **self._of_alert(filters)), self.config)

    def _of_alert(self, chosen: Filters) -> dict[str, Any]:
        """The filters for the mentions that the URL's `alert` counted."""
        if not self.one("alert"):
            return {}
        if (alert := self.store.get(Alert, self.one("alert"))) is None:
            raise InputError("The store has no such alert. Choose one under Alerts.")
        details = alert.details or {}
        polarity = tuple(filter(None, [details.get("polarity")]))
        counted: dict[str, Any] = {"polarities": chosen.polarities or polarity}
        if ids := details.get("mention_ids"):
            return counted | {"mentions": tuple(ids)}
        # An alert of store format 1 knows only its keyword and its time.
        rule = next((rule for rule in self.config.alerts.rules if rule.name == alert.rule), None)
        since = alert.time - getattr(rule, "within", timedelta(days=1))
        if cut := details.get("cut"):
            since = datetime.fromisoformat(cut["time"])
        until = alert.time + timedelta(seconds=1)
        return counted | {"keywords": (alert.keyword,), "since": since, "until": until}

    def keywords(self, name: str) -> list[str]:
        """A parameter's keywords. Commas part them, except in a watched one."""
        return [
            keyword
            for given in self.all(name)
            for keyword in ([given] if given in self.whole.watched else given.split(","))
        ]

    def source(self, report: str, scope: Scope | None = None, **options: Any) -> Source:
        """A report as a table's source, under the URL's filters unless `scope` is given."""
        filters, config = (scope or self.scope).filters, (scope or self.scope).config
        return lambda paging: run_report(
            report, self.store, filters, replace(paging, **options), config
        )

    def report(self, report: str, scope: Scope | None = None, **options: Any) -> Result:
        """All rows of a report."""
        return self.source(report, scope, **options)(Options()).loaded()

    def here(self, /, **changes: object) -> str:
        """This page with other parameters, and with its tables back on their first page."""
        kept = {name: values for name, values in self.query.items() if not name.endswith(".page")}
        return link(self.path, **(kept | changes))

    def periods_until_now(self, unit: Unit) -> list[datetime]:
        """The first and last period of a chart of counts, where no count means zero."""
        since, until = self.scope.filters.since, self.scope.filters.until
        last = min(now(), until - timedelta(seconds=1)) if until else now()
        return [period_start(moment, unit) for moment in (since, last) if moment and moment <= last]

    def paged(self, table: str, page: int) -> str:
        """This page, with one table turned to another page."""
        return link(self.path, **(self.query | {f"{table}.page": page}))

    def to(self, path: str, /, **changes: object) -> str:
        """Another view, under the same filters."""
        return link(path, **({name: self.all(name) for name in SHARED} | changes))

    def product(self, id: str) -> str:
        """A product's page, as of the same past day as this one."""
        return link("/products", id, until=self.one("until"))

    def during(self, start: datetime, unit: Unit) -> dict[str, str]:
        """The filters for what lies behind a chart's point: its period, within this view's."""
        since, until = self.scope.filters.since, self.scope.filters.until
        end = period_end(start, unit)
        start, end = max(start, since or start), min(end, until or end)
        return {"since": _spelt(start, start), "until": _spelt(end, end - timedelta(days=1))}

    @cached_property
    def sites(self) -> dict[str, Site]:
        """The store's sites by name."""
        return {site.id: site for site in self.store.scan(Site, order=["id"])}

    def label(self, site: str) -> str:
        """A site's display name, or its host, with the port only where that tells two apart."""
        if name := self._display_names.get(site):
            return name
        return _host(site) if site in self.sites and self._hosts[_host(site)] == 1 else site

    @cached_property
    def colours(self) -> dict[str, int]:
        """A colour's number for each site's label. Shops come first: they share charts most."""
        ordered = sorted(self.sites.values(), key=lambda site: site.category != "shop")
        return {self.label(site.id): place % COLOURS for place, site in enumerate(ordered)}

    @property
    def shop_colours(self) -> list[int]:
        """The colours that stand for a shop, which no other shop's line may take."""
        shops = (site.id for site in self.sites.values() if site.category == "shop")
        return sorted({self.colours[self.label(shop)] for shop in shops})

    @cached_property
    def _display_names(self) -> dict[str, str]:
        """Charts tell their lines apart by label, so two sites never share one."""
        given = {site: own.display_name for site, own in self.config.all_sites.items()}
        counts = Counter(given.values())
        return {s: n if counts[n] == 1 else f"{n} ({s})" for s, n in given.items() if n}

    @cached_property
    def _hosts(self) -> Counter[str]:
        return Counter(map(_host, self.sites))


def link(path: str, /, *names: object, **query: object) -> str:
    """A URL: the path, then `names` quoted, then the parameters that are not empty."""
    given = {name: value for name, value in query.items() if value not in (None, "", [], ())}
    address = "/".join([path, *(quote(str(name), safe=":") for name in names)])
    return f"{address}?{urlencode(given, doseq=True, safe=':')}".removesuffix("?")


def _spelt(moment: datetime, as_day: datetime) -> str:
    """A day that is given as `until` is included, so its midnight is spelt as the day before."""
    is_midnight = moment == moment.replace(hour=0, minute=0, second=0, microsecond=0)
    return f"{as_day:%Y-%m-%d}" if is_midnight else f"{moment:%Y-%m-%dT%H:%M:%S}"


def _host(site: str) -> str:
    host, _, port = site.rpartition(":")
    return host if port.isdecimal() else site
