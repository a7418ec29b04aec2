"""`extract`, `import`, `sites` and `explain`, as a user runs them."""

import gzip
import json
import lzma
import subprocess
import sys
from dataclasses import replace

import pytest

from leadscrawl.records.facts import Capture
from tests.command_line import leadscrawl
from tests.demo_pages import edited, shop_pages, true_prices, warc

PAGES = shop_pages("gipfelkorb")
PACKINGS = {
    "plain": b"".join,
    "gzip by record": lambda records: b"".join(map(gzip.compress, records)),
    "gzip whole": lambda records: gzip.compress(b"".join(records)),
    "xz": lambda records: lzma.compress(b"".join(records)),
}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(tmp_path, data, name="pages.warc"):
    (tmp_path / name).write_bytes(data if isinstance(data, bytes) else b"".join(data))
    return name


def prices(lines):
    return {line["url"]: line["product"]["price"] for line in lines if line["product"]}


@pytest.mark.parametrize("packing", PACKINGS)
def test_extract_learns_a_site_and_stores_nothing(tmp_path, packing):
    image = Capture(url=f"{PAGES[0].url}a.png", headers={"content-type": "image/png"}, body=b"x")
    lines = leadscrawl("extract", write(tmp_path, PACKINGS[packing](warc([image, *PAGES])))).lines
    assert [line["url"] for line in lines] == [page.url for page in PAGES]
    assert prices(lines) == true_prices("gipfelkorb")
    assert {"Gewicht", "Marke"} <= {field["label"] for field in lines[-1]["fields"]}
    assert (lines[-1]["site"], lines[-1]["language"]) == ("gipfelkorb.example", "de")
    assert [path.name for path in tmp_path.iterdir()] == ["pages.warc"]


def test_extract_gives_the_same_lines_from_its_worker_processes(tmp_path):
    large = [replace(page, url=f"{page.url}#{n}") for n in range(12) for page in PAGES]
    name = write(tmp_path, warc([*large, *shop_pages("tarnside"), *shop_pages("almfreund")]))
    done = subprocess.run(
        [sys.executable, "-m", "leadscrawl", "extract", name], capture_output=True, check=True
    )
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [line["url"] for line in lines if "gipfelkorb" in line["url"]] == [p.url for p in large]
    assert prices(lines).items() >= (true_prices("tarnside") | true_prices("almfreund")).items()
    assert len(prices(lines)) == 12 * len(true_prices("gipfelkorb")) + 14 + 12


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_extract_reads_a_saved_page_and_finds_its_url(tmp_path, encoding):
    page = shop_pages("tarnside")[-1]
    (line,) = leadscrawl(
        "extract", write(tmp_path, page.body.decode().encode(encoding), "a.HTM")
    ).lines
    assert (line["url"], line["product"]["currency"]) == (page.url, "GBP")
    assert line["product"]["price"] == true_prices("tarnside")[page.url]


def test_extract_reports_a_page_past_a_limit_and_goes_on(tmp_path):
    deep = replace(PAGES[0], body=b"<div>" * 600)
    first, second = leadscrawl("extract", write(tmp_path, warc([deep, PAGES[-1]]))).lines
    assert "nest more than" in first["problem"]
    assert second["kind"] == "product"


@pytest.mark.parametrize("command", ["extract", "import"])
@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "neither HTML nor WARC"),
        (b"%PDF-1.7 <a>", "neither HTML nor WARC"),
        (b"".join(warc(PAGES))[:-200], "cut off"),
        (gzip.compress(b"".join(warc(PAGES)))[:-200], "cut off"),
    ],
    ids=["empty", "pdf", "cut", "cut gzip"],
)
def test_a_bad_file_is_named_and_nothing_is_half_done(tmp_path, command, data, message):
    ran = leadscrawl(command, write(tmp_path, data))
    assert (ran.code, ran.out) == (1, "")
    assert "pages.warc" in ran.err
    assert message in ran.err
    assert leadscrawl("export", "pages", "--format", "jsonl").out == ""


def test_import_builds_history_in_any_order_and_only_once(tmp_path):
    monday = write(tmp_path, warc(PAGES, "2026-03-02T10:00:00Z"), "1.warc")
    tuesday = write(tmp_path, warc(shop_pages("gipfelkorb", 1), "2026-03-03T10:00:00Z"), "2.warc")
    for files in ([tuesday], [monday], [monday, tuesday]):
        assert leadscrawl("import", *files).code == 0
    assert len(leadscrawl("export", "offers", "--format", "jsonl").lines) == 2 * 12
    (change,) = leadscrawl("export", "changes", "--format", "jsonl").lines
    assert (change["change"], change["time"][:10]) == ("sold_out", "2026-03-03")


def test_sites_and_explain_show_what_was_learned_as_harmless_text(tmp_path):
    pages = shop_pages("gipfelkorb", 6)
    pages[5] = edited(pages[5], "Ridge 2", "Ridge [red]2\x1b[2J")
    leadscrawl("import", write(tmp_path, warc(pages)))
    assert leadscrawl("sites").out.splitlines()[-1].split()[:4] == [
        "gipfelkorb.example",
        "shop",
        "DE",
        "de",
    ]
    assert "  price: field" in leadscrawl("sites", "www.gipfelkorb.example").out
    explained = leadscrawl("explain", pages[5].url).out
    assert "price: 99.90\n  by wrapper" in explained
    assert "passed over: 139" in explained
    assert "[red]2" in explained
    assert "\x1b" not in explained
    assert "has no page" in leadscrawl("explain", "gipfelkorb.example/none").err
    assert "has no site" in leadscrawl("sites", "other.example").err
