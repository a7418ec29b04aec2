import io
import threading
import zipfile
from decimal import Decimal as D
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from leadscrawl.config.comparing import CompareSettings
from leadscrawl.errors import InputError
from leadscrawl.matching.rate_files import download, import_rates, read_rates
from leadscrawl.matching.rates import Rates, load_rates
from tests.command_line import leadscrawl
from tests.reports.records import day

XML = b"""<?xml version="1.0" encoding="UTF-8"?>
<gesmes:Envelope xmlns:gesmes="http://www.gesmes.org/xml/2002-08-01"
 xmlns="http://www.ecb.int/vocabulary/2002-08-01/eurofxref"><Cube>
<Cube time="2025-09-08"><Cube currency="USD" rate="1.5"/><Cube currency="GBP" rate="0.9"/></Cube>
<Cube time="2025-09-05"><Cube currency="USD" rate="1.250"/><Cube currency="GBP" rate="0.8"/></Cube>
</Cube></gesmes:Envelope>"""
CSV = b"Date,USD,CYP,GBP,\n2025-09-08,1.5,N/A,0.9,\n2025-09-05,1.250,N/A,0.8,\n"
DAILY = b"Date, USD, GBP, \n08 September 2025, 1.5, 0.9, \n5 September 2025, 1.250, 0.8, \n"
OWN = b"Datum;from;to;Kurs\n8.9.2025;EUR;USD;1,5\n5.9.2025;USD;EUR;0,8\n5.9.2025;EUR;GBP;0,8\n"


def zipped(data):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("eurofxref-hist.csv", data)
    return stream.getvalue()


def rates(data):
    return Rates(read_rates("rates", data, CompareSettings()))


@pytest.mark.parametrize("data", [XML, CSV, DAILY, zipped(CSV), OWN], ids=range(5))
def test_history_is_converted_at_its_own_days_rate(data):
    converted = [rates(data).convert(D(10), "EUR", "USD", day(n)) for n in (1, 5, 7, 8, 30)]
    assert converted == [D("12.5")] * 3 + [D(15)] * 2
    assert rates(data).convert(D(8), "GBP", "USD", day(5)) == D("12.5")


def test_undated_rates_work_on_any_day_backwards_and_across():
    found = rates(b"from,to,rate\nEUR,USD,1.250\nEUR,PLN,5")
    assert [found.convert(D(10), "USD", to) for to in ("EUR", "PLN", "JPY")] == [D(8), D(40), None]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("from,to,rate\nEUR,USD,0", "line 2"),
        ("from,to,rate\nEUR,USD,1.1\nEUR,USD,1.2", "line 3: a second rate"),
        ("from,to,rate\n,USD,1.1", "two currencies"),
        ("from,to,rate\n", "no rate"),
        ("Currency;Amount;Rate\nGBP;100;86", "'Amount'"),
        ("date,USD\n01/02/2025,1.1", "could be two"),
        ("a,b\n1,2", "no header"),
        ("<html></html>", "not one of the ECB"),
    ],
)
def test_doubtful_rates_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        rates(text.encode())


def test_stored_rates_add_up_and_the_projects_own_go_first(either_store):
    for data in (XML, b"date,from,to,rate\n2025-09-08,EUR,PLN,4"):
        import_rates(either_store, "rates", data, CompareSettings())
    found = load_rates(either_store, CompareSettings(currency="EUR", rates={"GBP": "0.5"}))
    assert [found.convert(D(10), "EUR", to) for to in ("USD", "PLN", "GBP")] == [15, 40, 5]


def test_rates_are_fetched_when_the_user_asks(store, tmp_path):
    (tmp_path / "rates.xml").write_bytes(XML)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        try:
            assert (
                leadscrawl(
                    "rates", "fetch", "--url", f"{address}/rates.xml", "--store", store.location
                ).code
                == 0
            )
            with pytest.raises(InputError, match=r"404.*rates import"):
                download(f"{address}/missing.xml")
        finally:
            server.shutdown()
    assert load_rates(store, CompareSettings()).convert(D(10), "EUR", "USD") == 15
