import pytest

from tests.offers.simulated_shop import SimulatedShop
from tests.offers.simulation import simulate


@pytest.mark.parametrize("seed", [2, 3], ids=["sizes", "sellers"])
def test_in_a_shop_with_many_odd_days_every_event_is_true(store, seed):
    score = simulate(store, SimulatedShop(seed, size=8, odd_days=0.4), days=14)
    assert [fault for fault in score.faults if fault[0] == "false"] == []
    assert score.counts["true"] >= 0.9 * score.counts["changes"] > 10
