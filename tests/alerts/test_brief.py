"""The brief's two files, its schedule, and its place in the dashboard."""

import io
from dataclasses import replace

import lxml.html
import openpyxl
import pytest

from leadscrawl.alerts.brief_mail import mail_due_briefs
from leadscrawl.clock import SHIFT_VARIABLE
from leadscrawl.config.project import Config
from leadscrawl.decisions.settings import governing
from leadscrawl.records.offers import CurrentOffer
from leadscrawl.web.app import create_app
from leadscrawl.web.workspace import Workspace
from tests.alerts.mailbox import Mailbox, serving
from tests.web import market
from tests.web.using import press, shown


@pytest.fixture
def go_to(monkeypatch, store):
    """Moves the clock by so many days from the market's last."""
    start = float(market.seconds_to_today())
    monkeypatch.setenv(SHIFT_VARIABLE, str(start))
    market.fill(store)
    market.add_catalogue(store)
    return lambda days: monkeypatch.setenv(SHIFT_VARIABLE, str(start + days * 86400))


def project(server, **brief):
    url = f"mailto://{server.place}?from=watch@brand.example&to=boss@brand.example"
    return Config(
        alerts={"receivers": [{"name": "boss", "type": "apprise", "url": url}]}, brief=brief
    )


def test_both_files_show_the_undercut_and_keep_crawled_text_as_text(store, go_to):
    hostile = "=1+1 <script>alert(1)</script>"
    store.put([replace(store.get(CurrentOffer, "suede"), seller=hostile)])
    client = create_app(store, Config()).test_client()
    book = openpyxl.load_workbook(io.BytesIO(client.get("/brief.xlsx").data))
    assert {"Position", "Undercuts", "Stock-outs", "Mentions", "Not seen"} <= set(book.sheetnames)
    sheet = book["Undercuts"]
    (row,) = (dict(zip([c.value for c in sheet[1]], r, strict=True)) for r in sheet.iter_rows(2))
    assert (row["Product"].value, row["Price"].value) == ("Puma Suede", 60)
    assert (row["Seller"].value, row["Seller"].data_type) == (hostile, "s")
    assert row["Live page"].hyperlink.target == market.SUEDE
    assert sheet.freeze_panes
    assert sheet.auto_filter.ref
    page = lxml.html.fromstring(client.get("/brief.html").text)
    assert hostile in page.text_content()
    assert page.xpath("//script | //link | //*[@src]") == []


def test_it_is_mailed_once_for_each_of_its_days_and_a_missed_one_is_made_up(store, go_to):
    with serving(Mailbox) as server:
        config, sent = project(server, to="boss", days="tuesday"), []
        for day in (0, 0, 2, 2, 3, 17):  # the market's last day is a Monday
            go_to(day)
            sent.append(len(list(mail_due_briefs(store, config))))
    assert sent == [1, 0, 1, 0, 0, 1]
    endings = [part.get_filename()[-5:] for part in server.received[0].iter_attachments()]
    assert endings == [".xlsx", ".html"]


def test_a_failed_mail_is_tried_again(store, go_to):
    with serving(Mailbox) as gone:
        config = project(gone, to="boss")
    assert "tries again" in next(mail_due_briefs(store, config))
    with serving(Mailbox) as server:
        assert list(mail_due_briefs(store, project(server, to="boss"))) == [
            "Mailed the brief to 'boss'."
        ]


def test_the_dashboard_tries_and_schedules_it_unless_the_project_file_does(store, go_to):
    def dashboard(config):
        return create_app(store, config, workspace=Workspace("", print)).test_client()

    with serving(Mailbox) as server:
        config, path = project(server), "/setup/brief"
        client = dashboard(config)
        assert "Products undercut 1" in shown(client.get(path), "brief")
        assert "Tick who" in shown(press(client, path, "Mail it now"))
        press(client, path, "Mail it now", to="boss")
        assert (len(server.received), governing(store, config).brief.to) == (1, ())
        press(client, path, "Save", to="boss", days=["friday"], covers="14d")
        saved = governing(store, config).brief
        assert (saved.to, saved.days, saved.covers.days) == (("boss",), ("friday",), 14)
        fixed = dashboard(project(server, to="boss", days="sunday"))
        assert "Set by the project file" in shown(fixed.get(path), "schedule")
