"""A value is mended on its evidence page."""

import lxml.html
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leadscrawl.html.document import Document
from leadscrawl.ingest.replay import replay_all
from leadscrawl.records.state import Correction
from leadscrawl.reports.evidence import newest_snapshot
from leadscrawl.web.app import create_app
from leadscrawl.web.marking import text_numbers
from leadscrawl.web.review import corrections
from leadscrawl.web.workspace import Workspace
from tests.demo_pages import CONFIG, take_in
from tests.ingest.small_shop import SITE, pages, prices
from tests.web.using import press, shown


def dashboard(store, workspace=None):
    client = create_app(store, CONFIG, workspace=workspace or Workspace("", print)).test_client()
    return client, f"/evidence/{newest_snapshot(store, f'https://{SITE}/p/0').id}"


def click(client, path, text):
    frame = lxml.html.fromstring(client.get(path).text).find(".//iframe").get("src")
    links = lxml.html.fromstring(client.get(frame.partition("#")[0]).text).iter("a")
    return next(link.get("href") for link in links if link.text_content().strip() == text)


def test_a_click_is_previewed_applied_to_the_site_and_undone(either_store):
    def box(price):
        whole, cents = f"{price - 10:.2f}".split(".")
        return f"<p class=price>£{price:.2f}</p><p>Club: <b>£{whole}.{cents}</b></p>"

    run = take_in(either_store, pages(box=box))
    client, evidence = dashboard(either_store)
    picked = click(client, f"{evidence}?correct=price", "£30.50")
    preview = shown(client.get(picked), "preview")
    assert "Price: 40.50 becomes 30.50" in preview
    assert "Fell Jacket 43.50 33.50" in preview
    assert either_store.count(Correction) == 0
    press(client, picked, "Apply to the whole site")
    assert prices(either_store, run)[:2] == ["30.50", "33.50"]
    press(client, "/review/decisions", "Undo", near="Price corrected on the whole site")
    assert prices(either_store, run)[:2] == ["40.50", "43.50"]


def test_a_click_on_the_cents_takes_the_whole_amount(store):
    take_in(store, pages(box=lambda p: f"<p class=price>£{p:.2f}</p><p>Club £19<sup>95</sup></p>"))
    client, evidence = dashboard(store)
    assert "becomes 19.95" in shown(client.get(click(client, f"{evidence}?correct=price", "95")))


def test_a_value_is_typed_refused_and_hidden(store):
    run = take_in(store, pages())
    client, evidence = dashboard(store)
    form = f"{evidence}?correct=price"
    assert "'cheap' is no price" in shown(press(client, form, "Preview", value="cheap"))
    assert "read so already" in shown(press(client, form, "Preview", value="40,50"))
    assert client.get(f"{form}&pick=999").status_code == 400
    answer = press(client, form, "Preview", value="41,00")
    assert "Apply to the whole site" not in shown(answer)
    press(client, answer.request.full_path, "Apply to this product")
    assert prices(store, run)[:2] == ["41.00", "43.50"]
    press(client, form, "It has none")
    assert prices(store, run)[:2] == [None, "43.50"]


def test_a_large_site_is_left_to_the_background(store, monkeypatch):
    run, workspace, woken = take_in(store, pages()), Workspace("", print), []
    monkeypatch.setattr(corrections, "MAX_VISITS_AT_ONCE", 3)
    monkeypatch.setattr(workspace.rereader, "wake", lambda: woken.append(prices(store, run)[0]))
    client, evidence = dashboard(store, workspace)
    press(client, f"{evidence}?correct=price&value=30.50", "Apply to the whole site")
    assert woken == ["40.50"]
    replay_all(store, CONFIG)
    assert prices(store, run)[:2] == ["30.50", "33.50"]


@pytest.mark.parametrize("view", ["evidence", "stored"])
def test_a_read_only_dashboard_offers_no_correction(store, view):
    take_in(store, pages())
    path = dashboard(store)[1].replace("evidence", view)
    answer = create_app(store, CONFIG).test_client().get(f"{path}?correct=price")
    assert "Correct a value" not in answer.text
    assert "allow-top" not in answer.text + answer.headers["Content-Security-Policy"]


_PIECES = ["a", " ", "\u00a0", "<b>", "</b>", "<p>", "<br>", "<!-- c -->", "<script>s</script>"]
_PIECES += ["<svg><text>t</text></svg>", "<title>t</title>", "<template>t</template>", "<td>"]


@given(st.lists(st.sampled_from(_PIECES), max_size=12))
def test_a_texts_number_leads_back_to_that_text(pieces):
    document = Document.from_html("".join(pieces))
    numbered = [" ".join(getattr(*slot).split()) for slot in text_numbers(document)]
    assert numbered == [text.value for text in document.texts]
