"""Learn a site from its stored pages, and promote the model if it is no worse."""

from collections.abc import Sequence
from dataclasses import replace

from leadscrawl.config.learning import LearningSettings
from leadscrawl.config.project import Config
from leadscrawl.extraction.analysis import Analyser
from leadscrawl.extraction.reader import has_page
from leadscrawl.html.document import Document
from leadscrawl.models.expectations import expectations
from leadscrawl.models.improvements import improvements
from leadscrawl.models.learning import learn_site, parse_sample, with_metadata
from leadscrawl.models.lookups import site_lookups
from leadscrawl.models.parsed_pages import ParsedPages
from leadscrawl.models.rereading import Rereading
from leadscrawl.models.sampling import draw
from leadscrawl.models.teaching import with_lessons
from leadscrawl.models.validation import Promotion, judge
from leadscrawl.models.versions import current_model, find_site, new_version, using_model
from leadscrawl.records.addresses import KnownUrl
from leadscrawl.records.facts import Run, Snapshot
from leadscrawl.records.state import ModelVersion
from leadscrawl.store.bodies import boxed_snapshots, load_capture
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Condition, In, Is, Not

HOLD_ASIDE_EVERY = 5
MEASURED_PAGES = 15  # a few for each template
RECENT_URLS = 20_000  # the newest addresses, from which the sample is drawn


def train(
    store: Store,
    config: Config,
    name: str,
    reason: str,
    runs: Sequence[Run] = (),
    parsed: ParsedPages | None = None,
) -> ModelVersion | None:
    """Learn and store a model. None if the site has too few real pages.

    If promoted, it is the model of the time of `runs`, which are still being taken in. The caller
    holds the site's lease, and replays it.
    """
    site, current = find_site(store, name), current_model(store, name)
    documents = stored_sample(store, name, config.learning, parsed)
    aside = _hold_aside(documents, config.learning) if current else []
    taught = [document for document in documents if document not in aside]
    model = learn_site(name, taught, config.learning, frozenset(site.signals))
    if model is None:
        return None
    model = with_lessons(store, model)
    verdict = Promotion(True, None, "")
    if current:
        start = min((run.started_at for run in runs), default=None)
        verdict = judge(model, current, expectations(store, aside or taught, start))
    if lookups := site_lookups(name, config.metadata):
        site = replace(site, lookups=lookups)
    model = with_metadata(model, taught, Analyser(config), site.lookups)
    model, record = new_version(
        store, model, "; ".join(filter(None, (reason, verdict.why))), len(taught)
    )
    record.score, record.status = verdict.score, "promoted" if verdict.promote else "rejected"
    if verdict.promote:
        is_first = current is None
        ids = sorted(run.id for run in runs)
        due = Rereading(everything=True) if is_first else improvements(store, model, ids)
        site = using_model(site, model, due)
    store.put([record, site])
    return record


def readable(site: str) -> list[Condition]:
    """Addresses for which real content is stored."""
    return [Is("site", site), Not(Is("content", None))]


def stored_sample(
    store: Store, site: str, settings: LearningSettings, parsed: ParsedPages | None = None
) -> list[Document]:
    """Up to `k` of the site's newest real pages. They are taken from `parsed`, and left in it."""
    pages = parsed or ParsedPages()

    def parse(snapshot: Snapshot) -> Document | None:
        if document := pages.take(snapshot):
            return document
        capture = load_capture(store, snapshot)
        return Document(capture) if capture and has_page(capture) else None

    drawn = _drawn(store, site, settings)
    pages.make_room(drawn)
    sample = parse_sample(drawn, parse)
    for snapshot, document in sample:
        pages.keep(snapshot, document)
    return [document for _, document in sample]


def _drawn(store: Store, site: str, settings: LearningSettings) -> list[Snapshot]:
    recent = store.scan(KnownUrl, readable(site), order=["-fetched_at"], limit=RECENT_URLS)
    known = [(k.url, k.content, k.run) for k in recent]
    # After a redesign only the newest run shows what the site looks like.
    newest = [entry for entry in known if entry[2] == known[0][2]]
    pool = newest if len(newest) >= min(settings.k, len(known) / 2) else known
    drawn = [content for _, content, _ in draw(pool, settings.k, lambda entry: entry[0])]
    by_id = {s.id: s for s in store.scan(Snapshot, [In("id", drawn)])}
    measured = boxed_snapshots(store, site)[:MEASURED_PAGES]
    # Pages with boxes come first, so that no limit cuts them off, and stay though they are older:
    # a template is measured once. After a redesign they only keep the old template alive.
    snapshots = sorted(measured, key=lambda s: s.url)
    bodies = {snapshot.body for snapshot in snapshots}
    snapshots += [by_id[id] for id in drawn if id and by_id[id].body not in bodies]
    return snapshots[: settings.k]


def _hold_aside(documents: list[Document], settings: LearningSettings) -> list[Document]:
    spare = max(len(documents) - settings.n - 1, 0)
    unboxed = [document for document in documents if document.capture.layout is None]
    return unboxed[::HOLD_ASIDE_EVERY][:spare]
