"""What a released version wrote keeps opening. The files here are never changed, only added to.

store-1.db.xz is the demo after its eight days, with every site's models. search-1.json.xz is the
same store on a search server, with one site's links and ranks. model-1.json is one shop's model.
"""

import json
import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from leadscrawl.config.project import Config, load_config
from leadscrawl.extraction.model import FORMAT_VERSION, SiteModel
from leadscrawl.records import TABLES
from leadscrawl.records.facts import Snapshot
from leadscrawl.records.offers import Change, ListedProduct
from leadscrawl.records.readings import Offer
from leadscrawl.records.state import ModelVersion
from leadscrawl.reports.evidence import reread_snapshot
from leadscrawl.store import open_store
from leadscrawl.store.query import Words

HERE = Path(__file__).parent


def select(path, query):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(query).fetchall()


@pytest.fixture(params=sorted(HERE.glob("store-*.db.xz")), ids=lambda path: path.name)
def old(request, tmp_path):
    path = tmp_path / "old.db"
    path.write_bytes(lzma.decompress(request.param.read_bytes()))
    return path


def test_a_released_store_opens_whole(old):
    tables = {name for (name,) in select(old, "SELECT name FROM sqlite_master")}
    kinds = [kind for kind in TABLES if kind.table in tables]
    sizes = [select(old, f"SELECT count(*) FROM {kind.table}")[0][0] for kind in kinds]
    with open_store(old) as store:
        assert [len(list(store.scan(kind))) for kind in kinds] == sizes
        assert store.count(Change) == 12
        assert store.count(ListedProduct, [Words("ridge 2")]) == 5


def test_once_opened_it_has_the_schema_of_a_new_store(old, store):
    open_store(old).close()
    others = "SELECT type, name, sql FROM sqlite_master WHERE type != 'table' ORDER BY name"
    assert select(old, others) == select(store.path, others)
    for kind in TABLES:
        columns = f"SELECT name, type FROM pragma_table_info('{kind.table}')"
        assert set(select(old, columns)) >= set(select(store.path, columns))


def test_a_released_model_file_is_read():
    model = SiteModel.from_json(json.loads((HERE / "model-1.json").read_text()))
    assert (model.format, model.version) == (FORMAT_VERSION, 2)
    assert model.shop
    assert model.templates


def test_its_models_still_read_its_pages(old):
    with open_store(old) as store:
        assert all(SiteModel.from_json(m.model).templates for m in store.scan(ModelVersion))
        for offer in list(store.scan(Offer, order=["id"]))[::10]:
            reading = reread_snapshot(store, Config(), store.get(Snapshot, offer.snapshot))
            assert reading.match
            assert (reading.product.name, reading.product.price) == (offer.name, offer.price)


@pytest.mark.parametrize("path", sorted(HERE.glob("project-*.toml")), ids=lambda path: path.name)
def test_a_released_project_file_means_what_it_meant(path):
    config = load_config(path)
    assert (config.crawl_settings("shop.example").delay, config.crawl.delay) == (5, 1)
    assert config.pins("shop.example") == {"price": "span.our-price"}
    assert [keyword.name for keyword in config.keywords] == ["adidas", "Puma"]
    assert [rule.more_than for rule in config.alerts.rules] == [20]
