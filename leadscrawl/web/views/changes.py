"""What appeared, disappeared, sold out or changed its price."""

from leadscrawl.records.offers import Change
from leadscrawl.reports.listing import listing
from leadscrawl.reports.scope import Scope
from leadscrawl.store.query import Is, Where
from leadscrawl.web.panels import EmptyState, Table, View, switch
from leadscrawl.web.view_request import Source, ViewRequest
from leadscrawl.web.views import empty_states

COLUMNS = "name site change price percent time snapshot"
# A size or a seller that comes or goes leaves its product listed.
WHOLE_PRODUCT = Is("key", None)

_FIELDS = (
    "time change site country name seller variant old_price price currency percent "
    "url product snapshot"
)
_GROUPS = {"product": "By product", "offer": "Each size and seller"}


def changes(ask: ViewRequest) -> View:
    """Every change that the filters let through.

    `line` opens one row that stands for several offers. `whole` leaves out single offers.
    """
    switches = []
    if line := ask.one("line"):
        seller = Is("seller", ask.one("seller") or None)
        source = each_change(ask.scope, [Is("product", line), Is("run", ask.one("run")), seller])
    elif ask.one("whole"):
        source = each_change(ask.scope, [WHOLE_PRODUCT])
    else:
        source = ask.source("changes", by=ask.chosen("by", _GROUPS))
        switches = [switch(ask, "by", _GROUPS)]
    table = Table(
        id="changes",
        title="Changes",
        source=source,
        columns=COLUMNS,
        switches=switches,
        empty=EmptyState("No changes", "Changes show from a site's second crawl on."),
    )
    about = "What appeared, disappeared, sold out or changed its price."
    return View(title="Changes", about=about, panels=[table], empty=empty_states.no_products(ask))


def each_change(scope: Scope, where: Where) -> Source:
    """The scope's changes that meet the conditions, with none joined to another."""
    order = ["-time", "site", "name", "variant"]
    return lambda paging: listing(scope, paging, Change, _FIELDS, order, where)
