import pytest

from leadscrawl.errors import StoreError
from leadscrawl.store import spilling
from leadscrawl.store.spilling import Spilling


@pytest.mark.usefixtures("of_any_size")
def test_it_is_like_a_dict():
    items = [(f"é{number * 7 % 450}", [number]) for number in range(500)]
    spilled, plain = Spilling(items), dict(items)
    assert list(spilled.items()) == list(plain.items())
    assert list(spilled.each()) == list(plain.values())
    assert list(spilled.by_key()) == [plain[key] for key in sorted(plain)]
    assert (len(spilled), "é449" in spilled, "é450" in spilled) == (450, True, False)
    assert spilled.get("é450") is None


def test_a_full_disk_is_explained(monkeypatch):
    monkeypatch.setattr(spilling, "IN_MEMORY", 0)
    spilled = Spilling([("small", b"")])
    spilled._file.execute("PRAGMA max_page_count = 10")
    with pytest.raises(StoreError, match="Free some space"):
        spilled["large"] = bytes(10**6)
