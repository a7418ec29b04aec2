"""The reader of a site's new pages, and for each stored page the reader of its own time."""

from leadscrawl.config.project import Config
from leadscrawl.decisions.keywords import watched
from leadscrawl.extraction.analysis import Analyser
from leadscrawl.extraction.model import SiteModel
from leadscrawl.extraction.pins import Pins
from leadscrawl.extraction.reader import Reader
from leadscrawl.extraction.site_facts import SiteFacts
from leadscrawl.models.rereading import Rereading
from leadscrawl.models.versions import find_site, model_version
from leadscrawl.records.readings import Visit
from leadscrawl.records.state import Correction, ModelVersion, Site
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Between, Is, Where
from leadscrawl.urls import url_key

MODELS_IN_USE = 6  # the current one, and older ones for pages from before a redesign


class SiteReaders:
    """All have the same keywords and pins, and so the same stamp. Only their models differ."""

    def __init__(self, store: Store, config: Config, name: str) -> None:
        self._store, self._site = store, find_site(store, name)
        self.due = Rereading.of(self._site)
        own, crawl = config.all_sites.get(self._site.id), config.crawl_settings(self._site.id)
        market = (own.country, own.currency) if own else (None, None)
        self.current = Reader(
            _models_in_use(store, self._site),
            Analyser(config, watched(store, config)),
            Pins((self._site.pins or {}) | config.pins(self._site.id)),
            SiteFacts(*market, crawl.include, crawl.exclude, _corrections(store, self._site.id)),
        )
        self._earlier: dict[tuple[int, bool], Reader] = {}

    def of(self, visit: Visit) -> Reader:
        """The current reader if the page is new or the model outdoes its own, else its own."""
        is_due = self.due.outdoes(visit) or visit.run in self.due.runs
        if visit.model in (None, self._site.model) or is_due or self._site.held:
            return self.current
        assert visit.model is not None
        key = visit.model, self.due.unfitted and visit.template is None
        if key not in self._earlier:
            own = SiteModel.from_json(model_version(self._store, self._site.id, visit.model).model)
            now = self.current
            models = [own, *now.models[:1]] if key[1] else [own]
            self._earlier[key] = Reader(models, now.analyser, now.pins, now.facts)
        return self._earlier[key]

    def lacks_only_keywords(self, visit: Visit) -> bool:
        """Whether nothing but its mentions can be out of date."""
        return not self._site.to_reread and self.current.lacks_only_keywords(visit.stamp)

    def queues(self) -> list[Where]:
        """Conditions on the visits that have yet to be read. A visit may meet several."""
        here, stamp = Is("site", self._site.id), self.current.stamp
        # Two ranges, since "any other stamp" would walk through all of the site's history.
        stale = [Between("stamp", end=stamp), Between("stamp", f"{stamp} ")]
        return [*([here, other] for other in stale), *self.due.queues(self._site)]


def site_reader(store: Store, config: Config, name: str) -> Reader:
    """The reader of the site's new pages."""
    return SiteReaders(store, config, name).current


def _models_in_use(store: Store, site: Site) -> list[SiteModel]:
    if site.model is None:
        return []
    older = [Is("site", site.id), Is("status", "promoted"), Between("version", end=site.model)]
    records = [
        model_version(store, site.id, site.model),
        *store.scan(ModelVersion, older, order=["-version"], limit=MODELS_IN_USE - 1),
    ]
    return [SiteModel.from_json(record.model) for record in records]


def _corrections(store: Store, site: str) -> dict[str, list[Correction]]:
    by_page: dict[str, list[Correction]] = {}
    for correction in store.scan(Correction, [Is("site", site)], order=["field"]):
        by_page.setdefault(url_key(correction.url), []).append(correction)
    return by_page
