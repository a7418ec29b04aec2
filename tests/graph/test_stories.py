import random
from datetime import UTC, datetime

from leadscrawl.articles.fingerprint import are_copies, fingerprint
from leadscrawl.graph.stories import BATCH_SIZE, group_stories
from leadscrawl.records.readings import Page
from leadscrawl.store.query import Is
from tests.articles.blog_themes import paragraph


def text(seed, paragraphs=10):
    draw = random.Random(seed)
    return "\n".join(paragraph(draw) for _ in range(paragraphs))


def add(store, site, **bodies):
    moment = datetime(2025, 1, 1, tzinfo=UTC)
    store.put(
        Page(
            id=name,
            snapshot=name,
            site=site,
            url=f"https://{site}/{name}",
            fetched_at=moment,
            kind="article",
            fingerprint=fingerprint(body),
        )
        for name, body in bodies.items()
    )


def story(store, name):
    return store.get(Page, name).story


def test_copies_are_alike_and_quotations_are_not():
    for seed in range(30):
        wire, own = text(seed), text(f"own {seed}", 2)
        assert are_copies(
            fingerprint(wire), fingerprint(f"{own}\n{wire.upper()}\n{text('foot', 1)}")
        )
        assert are_copies(fingerprint(wire), fingerprint(wire[: len(wire) * 2 // 3]))
        quoting = f"{text(f'other {seed}')}\n{wire.splitlines()[0]}"
        assert not are_copies(fingerprint(wire), fingerprint(quoting))


def test_copies_on_any_site_share_a_story(store):
    add(store, "a.example", wire=text(1), other=text(2), twin=text(1) + text("more", 1))
    add(store, "b.example", copy=text("intro", 2) + text(1), own=text(3), notice="Closed today.")
    assert group_stories(store, "a.example") == 3
    assert story(store, "copy") is None
    assert group_stories(store, "b.example") == 2
    assert story(store, "wire") == story(store, "twin") == story(store, "copy")
    assert len({story(store, name) for name in ("wire", "other", "own")} - {None}) == 3
    assert story(store, "notice") is None
    assert group_stories(store, "b.example") == 0


def test_a_shared_footer_joins_no_stories(store):
    count = 2 * BATCH_SIZE + 1
    add(store, "a.example", **{f"p{n}": f"{text(n)}\n{text('foot', 2)}" for n in range(count)})
    assert group_stories(store, "a.example") == count
    assert len({page.story for page in store.scan(Page)}) == count


def test_the_keys_of_a_deleted_page_are_free_again(store):
    add(store, "a.example", old=text(1))
    group_stories(store, "a.example")
    store.delete(Page, [Is("id", "old")])
    for site, name in (("b.example", "first"), ("c.example", "second")):
        add(store, site, **{name: text(1) + text(name, 1)})
        group_stories(store, site)
    assert story(store, "first") == story(store, "second") is not None
