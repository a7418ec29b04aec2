"""Pages that `leadscrawl save-test` wrote into saved_pages/ are read, alone, as they say."""

import json
from datetime import datetime
from pathlib import Path

import pytest

from leadscrawl.extraction.output import expected_values
from leadscrawl.extraction.reading import read_page
from leadscrawl.html.document import Document
from leadscrawl.records.facts import Capture

CASES = sorted(Path(__file__).with_name("saved_pages").glob("*.json"))


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_a_saved_page_gives_its_values(path):
    expected = json.loads(path.read_text(encoding="utf-8"))
    capture = Capture(
        url=expected["url"],
        headers={"content-type": expected["content_type"]},
        body=path.with_suffix(".html").read_bytes(),
        fetched_at=datetime.fromisoformat(expected["fetched_at"]),
    )
    assert expected_values(read_page(Document(capture))) == expected
