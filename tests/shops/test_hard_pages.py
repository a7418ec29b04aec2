"""Model-written and model-labelled pages, each with a fault reported against other tools."""

import json
from pathlib import Path

import pytest

from leadscrawl.extraction.reading import read_page
from leadscrawl.html.document import Document
from leadscrawl.records.facts import Capture

PAGES = Path(__file__).with_name("hard_pages")
TRUTHS = json.loads((PAGES / "truths.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", TRUTHS)
def test_page_is_read_clean(name):
    truth = TRUTHS[name]
    capture = Capture(
        url=truth["url"],
        status=truth["status"],
        headers={"content-type": "text/html"},
        body=(PAGES / f"{name}.html").read_bytes(),
    )
    reading = read_page(Document(capture))
    assert reading.kind == truth["kind"], truth["about"]
    for field, accepted in truth["product"].items():
        value = getattr(reading.product, field, None)
        assert (value and str(value)) in (accepted or [None]), f"{field}: {truth['about']}"
