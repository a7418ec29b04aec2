"""The stores of the released formats, set up as their users have them."""

import json
import lzma
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from leadscrawl.records import TABLES
from leadscrawl.records.base import record_id

HERE = Path(__file__).parent


def released_file(folder):
    path = folder / "old.db"
    path.write_bytes(lzma.decompress((HERE / "store-1.db.xz").read_bytes()))
    return path


def released_dump():
    """The mappings and documents of each index, by table."""
    return json.loads(lzma.decompress((HERE / "search-1.json.xz").read_bytes()))


def request(server, method, path, body=None):
    data = body if isinstance(body, bytes) or body is None else json.dumps(body).encode()
    url = f"{server.removeprefix('opensearch+')}/{path}"
    asked = urllib.request.Request(url, data, {"Content-Type": "application/json"}, method=method)
    with urllib.request.urlopen(asked) as answer:
        return json.load(answer)


@contextmanager
def released_indices(server, dump):
    """Gives the store's prefix, and removes its indices afterwards."""
    prefix = f"released-{record_id(HERE)[:6]}"
    _remove(server, prefix)
    lines = []
    for table, index in dump.items():
        alias = f"{prefix}-{table}"
        made = {"mappings": index["mappings"], "aliases": {alias: {}}}
        request(server, "PUT", f"{alias}-v1", made | {"settings": {"number_of_replicas": 0}})
        for document in index["documents"]:
            lines += [{"index": {"_index": alias, "_id": document["id"]}}, document]
    body = "".join(json.dumps(line) + "\n" for line in lines).encode()
    assert not request(server, "POST", "_bulk?refresh=true", body)["errors"]
    try:
        yield prefix
    finally:
        _remove(server, prefix)


def _remove(server, prefix):
    names = ",".join(f"{prefix}-{kind.table}-v{n}" for kind in TABLES for n in (1, 2))
    request(server, "DELETE", f"{names}?ignore_unavailable=true")
