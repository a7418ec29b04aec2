"""Exchange rates, without which prices in two currencies are not compared."""

from leadscrawl.matching import rate_files
from leadscrawl.records.catalogue import DayRates
from leadscrawl.reports.position import store_positions
from leadscrawl.web import wording
from leadscrawl.web.controls import Button, Done, Field, Posted
from leadscrawl.web.panels import Form, Panel
from leadscrawl.web.view_request import ViewRequest


def panels(ask: ViewRequest) -> list[Panel]:
    """A form for more rates, which tells of those that there are."""
    newest, settings = ask.store.first(DayRates, order=["-day"]), ask.config.compare
    about = "Only needed for shops that sell in another currency than yours."
    if newest:
        about = f"The newest stored rates are of {wording.day(newest.day)}."
    if settings.rates or settings.rates_file:
        about += " The project file sets rates, and those go first."
    form = Form(
        id="rates",
        title="Exchange rates",
        about=about,
        buttons=[Button("Fetch the European Central Bank's", "fetch-rates")],
        fields=[Field("file", "Or your own table: date, from, to and rate", kind="file")],
        submits=[Button("Upload these rates", "upload-rates")],
    )
    return [form]


def fetch(ask: ViewRequest, posted: Posted) -> Done:
    """Stores the ECB's rates of the last 90 days. The browser cannot name another address."""
    return _store(ask, "The ECB's file", rate_files.download(rate_files.ECB_RECENT))


def upload(ask: ViewRequest, posted: Posted) -> Done:
    """Adds the rates in a file to the stored ones."""
    return _store(ask, *posted.file("file"))


def _store(ask: ViewRequest, name: str, data: bytes) -> Done:
    days = rate_files.import_rates(ask.store, name, data, ask.config.compare)
    store_positions(ask.store, ask.config)
    return Done(f"Stored the rates of {wording.counted(days, 'day')}.")
