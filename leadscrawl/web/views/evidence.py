"""What stands behind a figure: the stored version, the element and the method."""

from collections.abc import Iterator
from dataclasses import replace

from lxml import etree

from leadscrawl.extraction.corrections import CORRECTED_FIELDS
from leadscrawl.html.document import Element
from leadscrawl.keywords.verdicts import sentences_of
from leadscrawl.records.mentions import REMARKS, Mention, MentionVersion
from leadscrawl.records.readings import OfferValues, Page
from leadscrawl.reports.listing import listing
from leadscrawl.reports.result import Columns
from leadscrawl.store.query import Is, Row
from leadscrawl.web import wording
from leadscrawl.web.harmless_copy import ANCHOR
from leadscrawl.web.panels import (
    EmptyState,
    Facts,
    Frame,
    KeyFigure,
    Panel,
    Table,
    View,
    ViewLink,
    rows_source,
)
from leadscrawl.web.review import corrections, mentions
from leadscrawl.web.stored_page import (
    StoredPage,
    field_keys,
    find_marks,
    find_stored,
    load_document,
    read_value,
)
from leadscrawl.web.view_request import ViewRequest, link
from leadscrawl.web.views.review import case_source

SHOWN_CHARACTERS = 300  # of a value, and of an element's source

_VALUES: Columns = {
    **dict.fromkeys(("field", "value", "method"), "keyword"),
    "confidence": "float",
    **dict.fromkeys(("element", "snapshot", "product", "variant", "seller"), "keyword"),
}
_FIELDS: Columns = dict.fromkeys(("label", "value", "field", "snapshot"), "keyword")
_MARKING = ("field", "quote", "product", "variant", "seller", "correct", "pick")
_FIRST = ("price", "regular_price", "currency", "availability", "name", "title", "date")


def evidence(ask: ViewRequest, name: str) -> View:
    """The snapshot with the id `name`, marked where the URL's field or quote stands."""
    stored = find_stored(ask, name)
    snapshot, page = stored.snapshot, stored.page
    field = ask.one("field")
    document = load_document(ask.store, stored)
    element = find_marks(ask, stored, document).element if document else None
    address = link("/stored", name, **{key: ask.one(key) for key in _MARKING})
    facts = _version(stored)
    if ask.one("quote"):
        facts = [KeyFigure("Sentence", ask.one("quote")), *facts]
    elif field:
        path = document.path(element) if document and element is not None else None
        facts = [*_figure(stored, field, path, element), *facts]
    may_correct = bool(ask.workspace and document and corrections.is_correctable(stored))
    is_correcting = may_correct and bool(ask.one("correct"))
    beside: Panel = Facts(id="evidence", title="Evidence", figures=facts, width="narrow")
    above: list[Panel] = []
    if document and is_correcting:
        beside, above = corrections.panels(ask, stored, document)
    panels = [
        *above,
        Frame(
            id="page",
            title="The stored page",
            about="Click the right value."
            if is_correcting
            else "Shown without its scripts, pictures and outside style sheets.",
            is_clickable=is_correcting,
            address=f"{address}#{ANCHOR}" if document else None,
            width="wide",
            empty=EmptyState(
                "No page is stored for this answer",
                "It had none, or it is older than the time for which pages are kept.",
            ),
        ),
        beside,
        *_mention_panels(ask, ask.store.get(Mention, ask.one("mention"))),
        read_values(stored.offer or page, "Values read from it", page, stored.product),
        labelled_fields(page, name),
    ]
    title = (page and page.title) or wording.short_address(snapshot.url, ask.label)
    about = f"As stored on {wording.moment(snapshot.fetched_at)} UTC"
    view = View(title=title, about=about, site=snapshot.site, url=snapshot.url, panels=panels)
    if is_correcting:
        view.action = ViewLink("Cancel", link("/evidence", name, field=ask.one("correct")))
    elif may_correct:
        wrong = field if field in CORRECTED_FIELDS else "price"
        view.action = ViewLink("Correct a value", link("/evidence", name, correct=wrong))
    return view


def _mention_panels(ask: ViewRequest, mention: Mention | None) -> Iterator[Table]:
    """Each of its sentences with its verdict, and what the page said before it was changed."""
    if mention is None:
        return
    sentences = enumerate(sentences_of(mention), 1)
    cases = [mentions.case(mention, number, sentence) for number, sentence in sentences]
    # The one that is marked on the page comes first, so that the keys act on it.
    cases.sort(
        key=lambda case: ask.one("quote").strip("…") not in " ".join("".join(case.quote).split())
    )
    yield Table(
        id="sentences",
        title=f"Sentences that name {mention.keyword}",
        source=case_source(
            replace(case, evidence=[ViewLink("Mark it on the page", case.evidence[0].href)])
            for case in cases
        ),
        columns="",
        layout="review",
        size=10,
    )
    same = [Is("url", mention.url), Is("keyword", mention.keyword), Is("part", mention.part)]
    if mention.part not in REMARKS and ask.store.count(MentionVersion, same) > 1:
        names = "fetched_at last_seen polarity snippet part snapshot"
        yield Table(
            id="versions",
            title="How the page changed",
            about="Reports follow the newest wording.",
            source=lambda paging: listing(
                ask.whole, paging, MentionVersion, names, ["-fetched_at"], same
            ),
            columns="fetched_at last_seen polarity snippet snapshot",
            headings={"fetched_at": "First seen"},
            size=10,
        )


def read_values(
    read: OfferValues | Page | None, title: str, page: Page | None, product: str | None
) -> Table:
    """A table of each value that was read, with its method and evidence."""
    rows = (
        [
            found
            | {"field": field, "value": _value(field, read, page), "element": found["path"]}
            | {"snapshot": read.snapshot, "product": product}
            | {name: getattr(read, name, None) for name in ("variant", "seller")}
            for field, found in (read.evidence or {}).items()
        ]
        if read
        else []
    )
    rows.sort(key=lambda row: (*_FIRST, row["field"]).index(row["field"]))
    return Table(
        id="values",
        title=title,
        source=rows_source(_VALUES, rows),
        columns="field value method confidence snapshot",
        width="half",
        size=12,
        empty=EmptyState("No values", "The page was read as neither a product nor an article."),
    )


def labelled_fields(page: Page | None, snapshot: str | None) -> Table:
    """A table of the wrapper's fields that have a label."""
    fields = _wrapped(page).items()
    rows = [f | {"field": key, "snapshot": snapshot} for key, f in fields if f["label"]]
    return Table(
        id="fields",
        title="Labelled fields",
        source=rows_source(_FIELDS, rows),
        columns="label value snapshot",
        width="half",
        size=12,
        empty=EmptyState(
            "No labelled fields", "They come from the wrapper, once one fits this page."
        ),
    )


def _wrapped(page: Page | None) -> dict[str, Row]:
    fields = (page and page.fields) or []
    return dict(zip(field_keys(f["id"] for f in fields), fields, strict=True))


def _value(field: str, *records: OfferValues | Page | None) -> str | None:
    value = read_value(field, *records)
    if isinstance(value, list) and field != "breadcrumbs":
        return f"{len(value):,} found"
    if field == "availability" and isinstance(value, str):
        return wording.term(value)
    return None if value is None else _cut(wording.shown(value))


def _figure(
    stored: StoredPage, field: str, path: str | None, element: Element | None
) -> list[KeyFigure]:
    found = stored.evidence.get(field)
    wrapped = _wrapped(stored.page).get(field)
    if found:
        name, value = wording.term(field), _value(field, stored.offer, stored.page)
        method = f"{wording.term(found['method'])}, {float(found['confidence']):.0%} confident"
    elif wrapped:
        name, value, method = wrapped["label"] or field, _cut(wrapped["value"]), "Wrapper"
    else:
        return []
    figures = [
        KeyFigure("Field", name),
        KeyFigure("Value", value or "Withheld"),
        KeyFigure("Method", method),
    ]
    if path := path or (found["path"] if found else None):
        figures.append(KeyFigure("Element", path, is_code=True))
    if element is not None:
        source = etree.tostring(element, encoding="unicode", method="html", with_tail=False)
        figures.append(KeyFigure("Source", _cut(source), is_code=True))
    return figures


def _version(stored: StoredPage) -> list[KeyFigure]:
    snapshot, visit, offer = stored.snapshot, stored.visit, stored.offer
    fetched = "rendered in a browser" if snapshot.rendered else "plain request"
    figures = [
        KeyFigure("Fetched", snapshot.fetched_at),
        KeyFigure("Answer", snapshot.problem or f"Status {snapshot.status}, {fetched}"),
        KeyFigure("Read as", visit and visit.kind and wording.term(visit.kind)),
        KeyFigure(
            "Model",
            visit and visit.model and f"Version {visit.model}",
            href=link("/sites", snapshot.site),
        ),
        KeyFigure(
            "Product",
            offer and offer.name,
            href=stored.product and link("/products", stored.product),
        ),
        KeyFigure("Variant", offer and offer.variant),
        KeyFigure("Seller", offer and offer.seller),
        KeyFigure("Conflicts", offer and offer.conflicts),
        KeyFigure("Snapshot", snapshot.id, is_code=True),
    ]
    return [figure for figure in figures if figure.value]


def _cut(text: str) -> str:
    line = " ".join(text[: 20 * SHOWN_CHARACTERS].split())
    return line if len(line) <= SHOWN_CHARACTERS else f"{line[: SHOWN_CHARACTERS - 1]}…"
