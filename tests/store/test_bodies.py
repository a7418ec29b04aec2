"""A page that hardly changes takes hardly any room, and every byte of it comes back."""

import random
from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leadscrawl import clock
from leadscrawl.errors import StoreError
from leadscrawl.records.facts import Body
from leadscrawl.store.bodies import drop_bodies, drop_unused_bases, load_body, pack_after
from leadscrawl.store.query import Between


def text(seed, size=40_000):
    return random.Random(seed).randbytes(size // 2).hex().encode()


def with_token(page, seed):
    return page[:1000] + text(f"token {seed}", 32) + page[1000:]


def kept(store, versions):
    bodies = []
    for version in versions:
        bodies.append(pack_after(store, version, clock.now(), bodies[-1].id if bodies else None))
        store.put(bodies[-1:])
    return bodies


@pytest.mark.parametrize("size", [40_000, 3_000_000])
def test_a_new_token_costs_a_hundredth_of_the_page(store, size):
    versions = [with_token(text(0, size), day) for day in range(3)]
    first, *later = kept(store, versions)
    assert all(body.base == first.id and len(body.data) < len(first.data) / 100 for body in later)
    assert [load_body(store, body.id) for body in (first, *later)] == versions


def test_a_lasting_change_is_not_paid_for_every_day(store):
    changed = text(0)[:30_000] + text(1, 10_000)
    bodies = kept(store, [text(0), *(with_token(changed, day) for day in range(4)), text(2)])
    assert [body.base is None for body in bodies] == [True, False, True, False, False, True]


def test_a_dropped_base_serves_its_differences_and_goes_with_the_last(either_store):
    store, versions = either_store, [with_token(text(0), day) for day in range(3)]
    ids = [body.id for body in kept(store, versions)]
    assert drop_bodies(store, ids, [Between("fetched_at", end=clock.now() - timedelta(1))]) == 0
    assert (drop_bodies(store, ids[:2]), drop_bodies(store, ids[:2])) == (2, 0)
    assert drop_unused_bases(store) == 0
    assert [load_body(store, id) for id in ids] == [None, None, versions[2]]
    assert (drop_bodies(store, ids[2:]), drop_unused_bases(store), store.count(Body)) == (1, 1, 0)


def test_a_damaged_base_is_told_and_costs_no_new_page(store):
    first, second = kept(store, [with_token(text(0), day) for day in range(2)])
    store.put([replace(first, data=b"rubbish")])
    with pytest.raises(StoreError, match="damaged"):
        load_body(store, second.id)
    store.put([new := pack_after(store, text(0), clock.now(), second.id)])
    assert load_body(store, new.id) == text(0)


@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 3), st.booleans()), max_size=12))
def test_versions_come_back_in_any_order_of_fetching_and_dropping(store, steps):
    store.delete(Body, [])
    expected, previous = {}, None
    for page, token, drops_oldest in steps:
        version = with_token(text(page, 4000), token)
        store.put([body := pack_after(store, version, clock.now(), previous)])
        expected[previous := body.id] = version
        if drops_oldest and (old := [id for id in expected if expected[id] and id != previous]):
            drop_bodies(store, old[:1])
            drop_unused_bases(store)
            expected[old[0]] = None
        assert {id: load_body(store, id) for id in expected} == expected
