"""Upload the user's own products, see how the columns were read, and change that."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from leadscrawl.config.comparing import CompareSettings
from leadscrawl.errors import InputError
from leadscrawl.files import MAX_ROWS, read_bytes
from leadscrawl.matching import catalogue
from leadscrawl.matching.catalogue_columns import ColumnQuestion, choose_columns, count_known, shown
from leadscrawl.matching.catalogue_file import CatalogueReading, NoProductsError, read_catalogue
from leadscrawl.matching.cells import currency_of
from leadscrawl.matching.shop_exports import one_line_a_product
from leadscrawl.matching.tables import Table as FileTable
from leadscrawl.matching.tables import read_tables
from leadscrawl.records.catalogue import CatalogueProduct
from leadscrawl.reports.position import store_positions
from leadscrawl.reports.result import Columns
from leadscrawl.text import squash
from leadscrawl.web import wording
from leadscrawl.web.access import MAX_UPLOAD_BYTES
from leadscrawl.web.controls import Button, Done, Field, Posted
from leadscrawl.web.panels import Facts, Form, KeyFigure, Panel, Table, View, ViewLink, rows_source
from leadscrawl.web.view_request import ViewRequest, link
from leadscrawl.web.views import rate_setup
from leadscrawl.web.workspace import Upload

PATH = "/setup/catalogue"
EXAMPLE_CHARACTERS = 60  # of a column's first values, under its heading

_KEEP = "keep"
_ROLES = {
    _KEEP: "Only kept",
    "name": "Product name",
    "brand": "Brand",
    "sku": "Your SKU",
    "gtin": "Barcode (GTIN, EAN, UPC)",
    "mpn": "Maker's part number",
    "variant": "Size or colour",
    "url": "Address of a listing",
    "rrp": "Recommended price",
    "map": "Minimum price",
    "price": "Your price",
    "currency": "Currency",
    "country": "Country",
}
_ENCODINGS = {
    "": "Find it out",
    "windows-1252": "Western European (Windows)",
    "windows-1250": "Central European (Windows)",
    "windows-1251": "Cyrillic (Windows)",
    "windows-1253": "Greek (Windows)",
    "windows-1254": "Turkish (Windows)",
    "windows-1257": "Baltic (Windows)",
    "macintosh": "Western European (Mac)",
    "shift_jis": "Japanese",
    "gbk": "Chinese",
    "euc-kr": "Korean",
}
_COLUMNS: Columns = {
    **dict.fromkeys(("name", "variant", "brand", "sku", "gtin", "mpn", "match"), "keyword"),
    "references": "keywords",
}


@dataclass(frozen=True)
class _Draft:
    """An upload as it reads under the user's choices so far."""

    examples: dict[str, str]  # by heading
    roles: dict[str, str | None]  # by heading
    reading: CatalogueReading | None  # None if the file cannot be read so
    problem: str = ""  # why it cannot be stored


def catalogue_page(ask: ViewRequest) -> View:
    """The upload that the URL names, before it is stored. Otherwise, the stored catalogue."""
    if ask.one("upload"):
        return _draft_view(ask, ask.one("upload"))
    is_projects, warnings = _is_projects(ask), []
    panels: list[Panel] = [] if is_projects else [_upload_form(ask)]
    try:
        stored = catalogue.open_catalogue(ask.store, ask.config)
    except InputError as error:
        stored, warnings = None, [ViewLink(wording.for_browser(str(error)), "")]
    if stored:
        panels += [_how_it_was_read(stored.reading, is_projects), _products(stored.reading, True)]
    return View(
        title="Set up",
        panels=[*panels, *rate_setup.panels(ask)],
        warnings=warnings,
        onward=ViewLink("Next: crawl", "/setup/crawl"),
    )


def upload(ask: ViewRequest, posted: Posted) -> Done:
    """Keeps the file in memory, and leads to how it was read. Nothing is stored yet."""
    _refuse_if_projects(ask)
    settings = ask.config.compare.model_copy(update={"columns": {}, "encoding": None})
    uploaded = Upload(*posted.file("file"), settings)
    _examples(uploaded)  # what is no table at all is refused at once
    return Done(to=link(PATH, upload=ask.work.keep_upload(uploaded)))


def reread(ask: ViewRequest, posted: Posted) -> Done:
    """Leads to how the upload reads under the posted choices."""
    return Done(to=link(PATH, upload=ask.work.keep_upload(_chosen(ask, posted))))


def store_upload(ask: ViewRequest, posted: Posted) -> Done:
    """Replaces the stored catalogue with the upload, as the posted choices read it."""
    _refuse_if_projects(ask)
    draft = _draft(_chosen(ask, posted))
    if draft.problem or not draft.reading:
        raise InputError(draft.problem)
    catalogue.import_catalogue(ask.store, draft.reading, ask.config)
    store_positions(ask.store, ask.config)
    ask.work.settings_changed()
    return Done(
        f"Your catalogue has {wording.counted(len(draft.reading.products), 'product')}.", PATH
    )


def remove(ask: ViewRequest, posted: Posted) -> Done:
    """Forgets the stored catalogue. The verdicts on its products stay."""
    _refuse_if_projects(ask)
    catalogue.remove_catalogue(ask.store)
    return Done("Removed. Your verdicts hold again if you upload the same products.", PATH)


def _is_projects(ask: ViewRequest) -> bool:
    """Whether the project file names a catalogue that is more than a header to fill in."""
    settings = ask.config.compare
    if not settings.catalogue:
        return False
    try:
        read_catalogue("", read_bytes(Path(settings.catalogue).expanduser()), settings)
    except InputError as error:
        return not isinstance(error, NoProductsError)
    return True


def _refuse_if_projects(ask: ViewRequest) -> None:
    if _is_projects(ask):
        raise InputError("The project file names your catalogue. Change that file instead.")


def _upload_form(ask: ViewRequest) -> Form:
    has_one = catalogue.last_import(ask.store) is not None
    limits = f"Up to {MAX_UPLOAD_BYTES // 10**6} MB and {MAX_ROWS:,} rows."
    return Form(
        id="upload",
        title="Replace your catalogue" if has_one else "Upload your own products",
        about="A row for each, with its name or barcode and your price. You see how it was read "
        "before anything is stored.",
        fields=[Field("file", "Excel, CSV, a shop's export or a feed", kind="file", hint=limits)],
        submits=[Button("Upload", "upload-catalogue", look="plain" if has_one else "primary")],
    )


def _how_it_was_read(reading: CatalogueReading, is_projects: bool) -> Facts:
    taken = [KeyFigure(h, _role_name(role)) for h, role in reading.columns.items() if role]
    kept = [heading for heading, role in reading.columns.items() if not role]
    return Facts(
        id="columns",
        title="How it was read",
        about=f"The project file names {reading.file}. Change it there."
        if is_projects
        else f"From {reading.file}. To change this, upload it again.",
        figures=[*taken, *[KeyFigure(_ROLES[_KEEP], kept)] * bool(kept)],
        buttons=[] if is_projects else [Button("Remove", "remove-catalogue", look="quiet")],
        width="narrow",
    )


def _products(reading: CatalogueReading, is_stored: bool) -> Table:
    source = rows_source(_COLUMNS, [_row(product) for product in reading.products])
    return Table(
        id="products",
        title=wording.counted(len(reading.products), "product"),
        about="" if is_stored else "As they would be stored.",
        source=lambda paging: replace(source(paging), notes=reading.remarks),
        columns="name variant brand sku gtin mpn references",
        macros={"name": "own_product" if is_stored else "strong"},
        size=8,
        width="wide" if is_stored else "full",
    )


def _row(product: CatalogueProduct) -> dict[str, object]:
    prices = [wording.reference(price) for price in product.references or ()]
    own = {name: getattr(product, name) for name in _COLUMNS if hasattr(product, name)}
    return own | {"references": prices, "match": product.id}


def _draft_view(ask: ViewRequest, id: str) -> View:
    uploaded = ask.work.upload(id)
    draft = _draft(uploaded)
    form = Form(
        id="columns",
        title=f"How {uploaded.name} was read",
        about="Change whatever was taken for the wrong thing. Nothing is stored yet.",
        fields=list(_fields(uploaded, draft)),
        submits=[
            Button("Use this catalogue", "store-catalogue", {"upload": id}, "primary"),
            Button("Preview my changes", "reread-catalogue"),
        ],
        more=ViewLink("Choose another file", PATH),
    )
    is_told = ask.refused is not None or not draft.problem
    return View(
        title="Set up",
        panels=[form, *([_products(draft.reading, False)] if draft.reading else [])],
        warnings=[] if is_told else [ViewLink(draft.problem, "")],
    )


def _fields(uploaded: Upload, draft: _Draft) -> Iterator[Field]:
    for place, (heading, example) in enumerate(draft.examples.items()):
        role = draft.roles.get(heading) or _KEEP
        choices = _ROLES | {role: _role_name(role)}
        yield Field(f"column-{place}", heading, role, choices=choices, hint=example or "Empty")
    settings = uploaded.settings
    hint = "For prices that name none."
    yield Field(
        "currency", "Currency", settings.currency or "", "first", hint=hint, placeholder="EUR"
    )
    if not uploaded.data.startswith(b"PK") and not uploaded.data.isascii():
        hint = "Change it if letters look wrong."
        yield Field("encoding", "Alphabet", settings.encoding or "", choices=_ENCODINGS, hint=hint)


def _role_name(role: str) -> str:
    """Such as "Recommended price (EUR, DE)"."""
    name, *market = role.split()
    return _ROLES.get(name, name) + (f" ({', '.join(market)})" if market else "")


def _chosen(ask: ViewRequest, posted: Posted) -> Upload:
    """The upload with every column as the form showed it, so that no other guess slips in."""
    before = ask.work.upload(posted.one("upload"))
    currency = currency_of(posted.one("currency")) if posted.one("currency") else None
    encoding = posted.one("encoding") if posted.one("encoding") in _ENCODINGS else ""
    recoded: dict[str, object] = {"currency": currency, "encoding": encoding or None}
    roles = {}
    if (encoding or None) == before.settings.encoding:  # otherwise the headings may read anew
        headings = enumerate(_examples(before))
        roles = {h: posted.one(f"column-{n}") or _KEEP for n, h in headings if squash(h)}
    settings: CompareSettings = before.settings.model_copy(update=recoded | {"columns": roles})
    return replace(before, settings=settings)


def _draft(uploaded: Upload) -> _Draft:
    examples, given = _examples(uploaded), uploaded.settings.columns
    try:
        reading = read_catalogue(uploaded.name, uploaded.data, uploaded.settings)
    except InputError as error:
        known = error.columns if isinstance(error, ColumnQuestion) else _guessed_roles(uploaded)
        return _Draft(examples, known | given, None, wording.for_browser(str(error)))
    prices = (price for product in reading.products for price in product.references or ())
    is_unclear = not all(price["currency"] for price in prices)
    problem = "Your prices name no currency. Type its code below, such as EUR." * is_unclear
    return _Draft(examples, reading.columns, reading, problem)


def _tables(uploaded: Upload) -> Sequence[FileTable]:
    settings = uploaded.settings
    tables, _ = read_tables(
        uploaded.name, uploaded.data, lambda r: count_known(r, settings.columns), settings.encoding
    )
    return [one_line_a_product(table) for table in tables]


def _examples(uploaded: Upload) -> dict[str, str]:
    """Each heading with the first values below it. Raises InputError if the file has no table."""
    found: dict[str, str] = {}
    for table in _tables(uploaded):
        for heading in table.headings:
            texts = filter(None, (line.text(heading) for line in table.lines))
            first = ", ".join(islice(texts, 2))
            cut = "…" * (len(first) > EXAMPLE_CHARACTERS)
            found[heading] = found.get(heading) or first[:EXAMPLE_CHARACTERS] + cut
    return found


def _guessed_roles(uploaded: Upload) -> dict[str, str | None]:
    """For a file whose columns are clear, and of which a row is not."""
    roles: dict[str, str | None] = {}
    for table in _tables(uploaded):
        with suppress(InputError):
            roles |= shown(table, choose_columns(uploaded.name, table, uploaded.settings.columns))
    return roles
