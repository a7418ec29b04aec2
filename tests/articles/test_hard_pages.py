"""Model-written and model-labelled pages, each with a fault reported against other tools."""

import json
from pathlib import Path

import pytest

from leadscrawl.articles.reading import read_article
from leadscrawl.html.document import Document

FOLDER = Path(__file__).parent / "hard_pages"
CASES = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_hard_page(case):
    html = (FOLDER / case["file"]).read_text(encoding="utf-8")
    article = read_article(Document.from_html(html, case["url"]))
    assert [article.title] == case["article"]["title"]
    assert ([article.date[:10]] if article.date else []) == case["article"]["date"]
    assert len(article.body.splitlines()) == 3
    assert all(text in article.body for text in case.get("body_with", []))
    assert not any(text in article.body for text in case.get("body_without", []))
