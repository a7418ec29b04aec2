"""An archive is read whole, as it was meant, or refused."""

import gzip
import io
import lzma
import zipfile
import zlib
from itertools import accumulate

import brotli
import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from leadscrawl.errors import InputError
from leadscrawl.html.document import MAX_BODY_BYTES
from leadscrawl.ingest.archives import Archives, read_captures
from leadscrawl.ingest.revisits import MISSING
from leadscrawl.ingest.snapshots import keep
from leadscrawl.ingest.warc import sha1_digest
from tests.command_line import leadscrawl

URL = "https://shop.example/p/1"
PAGE = b"<html><body><h1>Fell Boot</h1>" + b"<p>&pound;99.90</p>" * 40
OTHER = PAGE.replace(b"99", b"79")
HTML = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"


def record(body=PAGE, *, http=HTML, kind="response", url=URL, day=1, more=""):
    block = f"{http}\r\n".encode() + body if http else body
    head = (
        f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Date: 2026-03-0{day}T10:00:00Z\r\n"
        f"WARC-Target-URI: {url}\r\n{more}Content-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


def wacz(*members, method=zipfile.ZIP_STORED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as package:
        package.writestr("datapackage.json", "{}")
        for number, member in enumerate(members):
            package.writestr(f"archive/{number}.warc.gz", gzip.compress(member))
    return data.getvalue()


@pytest.fixture
def saved(tmp_path):
    def save(data, name="a.warc"):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return save


SMALL = [
    record(b"software: x", http="", kind="warcinfo", url=""),
    record(b"<html>1"),
    record(b"", http="GET / HTTP/1.1\r\n", kind="request"),
    record(b"<html>2"),
]


@pytest.mark.parametrize(
    "parts",
    [
        SMALL,
        [gzip.compress(each) for each in SMALL],
        [lzma.compress(each) for each in SMALL],
        [gzip.compress(b"".join(SMALL))],
        [lzma.compress(b"".join(SMALL))],
        [wacz(b"".join(SMALL))],
    ],
    ids=["plain", "gzip by record", "xz by record", "gzip", "xz", "wacz"],
)
def test_a_cut_is_refused_wherever_it_does_not_leave_a_whole_archive(saved, parts):
    data, whole = b"".join(parts), set(accumulate(map(len, parts)))
    assert [page.body for page in read_captures(saved(data))] == [b"<html>1", b"<html>2"]
    for end in set(range(len(data))) - whole:
        with pytest.raises(InputError, match="cut off" if end > 5 else r"a\.warc"):
            list(read_captures(saved(data[:end])))


def test_an_archive_that_was_cut_before_it_was_packed_is_refused(saved):
    cut = b"".join(SMALL)[:-30]
    for data in (gzip.compress(cut), lzma.compress(cut), wacz(record(), cut), cut + bytes(999)):
        with pytest.raises(InputError, match="cut off"):
            list(read_captures(saved(data)))


@given(st.lists(st.tuples(st.integers(0, 600), st.binary(max_size=3)), min_size=1, max_size=3))
def test_any_damage_is_read_or_refused_by_name(saved, edits):
    data = bytearray(b"".join(SMALL[1:]) + record(b"", kind="revisit"))
    for place, new in edits:
        data[place : place + 2] = new
    try:
        assert len(list(read_captures(saved(data)))) <= 3
    except InputError as error:
        assert "a.warc" in str(error)  # noqa: PT017 - either outcome is right


def test_bare_line_feeds_and_a_length_that_is_a_little_short_are_read(saved):
    short = record(b"<html>1")[:-4] + b">\r\n\r\n"
    bare = b"WARC/1.0\nWARC-Type: resource\nwarc-target-uri: <%s>\nContent-Length: 7\n\n<html>2\n\n"
    pages = read_captures(saved(short + bare % URL.encode()))
    assert [(page.url, page.body) for page in pages] == [(URL, b"<html>1"), (URL, b"<html>2")]


ENCODINGS = {
    "br": brotli.compress,
    "zstd": zstandard.compress,
    "ZSTD": lambda body: zstandard.compress(body[:9]) + zstandard.compress(body[9:]),
    "gzip": gzip.compress,
    "x-gzip": lambda body: gzip.compress(body[:9]) + gzip.compress(body[9:]),
    "deflate": zlib.compress,
    "Deflate": lambda body: zlib.compress(body, wbits=-15),
    "gzip, br": lambda body: brotli.compress(gzip.compress(body)),
}


@pytest.mark.parametrize("name", ENCODINGS)
def test_a_compressed_page_is_read_whole_or_not_at_all(saved, name):
    http, packed = f"{HTML}Content-Encoding: {name}\r\n", ENCODINGS[name](PAGE)
    chunks = b"5\r\n%s\r\n%x\r\n%s\r\n0\r\n\r\n" % (packed[:5], len(packed) - 5, packed[5:])
    records = [
        record(packed, http=http),
        record(chunks, http=f"{http}Transfer-Encoding: Chunked\r\n"),
        record(PAGE, http=http),  # unpacked by the archiver
        record(packed[:-6], http=http),
    ]
    *whole, cut = read_captures(saved(b"".join(records)))
    assert [(page.body, page.problem) for page in whole] == [(PAGE, None)] * 3
    assert (cut.body, "cannot be unpacked" in cut.problem) == (b"", True)


@pytest.mark.parametrize("name", ["br", "zstd", "gzip"])
def test_a_page_that_unpacks_past_the_limit_is_not_unpacked_further(saved, name):
    pack = (lambda body: brotli.compress(body, quality=1)) if name == "br" else ENCODINGS[name]
    bomb = record(pack(bytes(3 * MAX_BODY_BYTES)), http=f"{HTML}Content-Encoding: {name}\r\n")
    (page,) = read_captures(saved(bomb))
    assert len(page.body) == MAX_BODY_BYTES + 1


def test_extract_names_the_pages_that_it_could_not_have_whole(saved):
    unknown = record(b"\xff\0\1", http=f"{HTML}Content-Encoding: dcb\r\n")
    data = wacz(unknown, record(PAGE[:50], more="WARC-Truncated: length\r\n"), record())
    problems = [line.get("problem") for line in leadscrawl("extract", saved(data)).lines]
    assert problems == [
        "its body cannot be unpacked as dcb",
        "the archive holds only a part of the page",
        None,
    ]


def test_other_packings_are_named_rather_than_read_as_a_page(saved):
    with pytest.raises(InputError, match="Unpack it first"):
        list(read_captures(saved(zstandard.compress(record()))))
    with pytest.raises(InputError, match="no WARC in it"):
        list(read_captures(saved(wacz())))


SENT = gzip.compress(PAGE)
FIRST = record(SENT, http=f"{HTML}Content-Encoding: gzip\r\n", more="WARC-Record-ID: <urn:1>\r\n")
REFERENCES = {
    "date": f"WARC-Refers-To-Target-URI: {URL}\r\nWARC-Refers-To-Date: 2026-03-01T10:00:00Z\r\n",
    "id": "WARC-Refers-To: <urn:1>\r\n",
    "digest": f"WARC-Payload-Digest: {sha1_digest(SENT)}\r\n",
}


def imported(store, *paths):
    archives = Archives(paths, store)
    pages = [page for path in paths for page in archives.captures(path)]
    for page in pages:
        keep(store, page, "shop.example", "run")
    archives.remember()
    return pages


@pytest.mark.parametrize("http", [HTML, ""], ids=["with headers", "empty"])
@pytest.mark.parametrize("by", REFERENCES)
def test_a_revisit_is_a_fetch_of_the_page_that_it_refers_to(saved, store, by, http):
    before = saved(FIRST + record(OTHER, day=2), "1.warc")
    revisit = saved(record(b"", http=http, kind="revisit", day=3, more=REFERENCES[by]), "2.warc")
    in_a_later_file = next(Archives([revisit, before]).captures(revisit))
    imported(store, before)
    (in_the_store,) = imported(store, revisit)
    for page in (in_a_later_file, in_the_store):
        assert (page.body, page.status, page.fetched_at.day, page.is_html) == (PAGE, 200, 3, True)


def test_a_page_that_was_crawled_is_found_by_its_digest(saved, store):
    for page in read_captures(saved(record() + record(OTHER, day=2))):
        keep(store, page, "shop.example", "run")
    more = f"WARC-Payload-Digest: {sha1_digest(PAGE)}\r\n"
    assert imported(store, saved(record(b"", kind="revisit", day=3, more=more)))[0].body == PAGE


def test_not_modified_confirms_the_last_page_before_it(saved, store):
    more = "WARC-Profile: http://netpreserve.org/warc/1.1/revisit/server-not-modified\r\n"
    revisit = record(b"", http="HTTP/1.1 304 -\r\n", kind="revisit", day=3, more=more)
    imported(store, saved(record(OTHER, day=2)))
    *_, page = imported(store, saved(record(day=1) + record(day=4) + revisit))
    assert (page.body, page.status) == (OTHER, 200)


def test_a_revisit_without_its_original_is_told_and_gives_no_other_version(saved, store, caplog):
    imported(store, saved(record(OTHER, day=2)))
    image = "HTTP/1.1 200 OK\r\nContent-Type: image/png\r\n"
    revisits = [
        record(b"", http=http, kind="revisit", day=3, more=REFERENCES["date"])
        for http in (HTML, image)
    ]
    (page,) = imported(store, saved(b"".join(revisits)))
    assert (page.body, page.problem) == (b"", MISSING)
    assert "a.warc refers to 1 pages" in caplog.text


def test_what_another_program_wrote_is_read(saved):
    writer = WARCWriter(data := io.BytesIO())
    http = StatusAndHeaders("200 OK", [("Content-Type", "text/html")], protocol="HTTP/1.1")
    writer.write_record(writer.create_warcinfo_record("a.warc.gz", {"software": "warcio"}))
    first = writer.create_warc_record(URL, "response", io.BytesIO(PAGE), http_headers=http)
    writer.write_record(first)
    digest, date = map(first.rec_headers.get_header, ("WARC-Payload-Digest", "WARC-Date"))
    writer.write_record(writer.create_revisit_record(f"{URL}?again", digest, URL, date, http))
    assert [page.body for page in read_captures(saved(data.getvalue()))] == [PAGE, PAGE]
