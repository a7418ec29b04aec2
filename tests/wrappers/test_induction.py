import json
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from leadscrawl.html.document import Document
from leadscrawl.wrappers.grammar import grammar_lines
from leadscrawl.wrappers.induction import learn_templates
from leadscrawl.wrappers.matching import match_template
from leadscrawl.wrappers.model import Template
from tests.wrappers.sites import (
    FOOTER,
    HEADER,
    MAKERS,
    category,
    holding,
    ids_of,
    name,
    page,
    pairs,
    plain,
    price,
    product,
    read,
    read_bodies,
    sheet,
)

TEN = range(10)


@pytest.fixture(scope="module")
def shop():
    pages = [
        *map(product, range(12)),
        *map(category, range(100, 104)),
        *map(plain, (200, 201, 202)),
    ]
    return learn_templates(pages)


def rewritten(document, *replacements):
    html = document.source
    for old, new in replacements:
        assert old in html
        html = html.replace(old, new)
    return Document.from_html(html, document.url)


def test_each_kind_of_page_has_one_template_though_the_menu_outweighs_it(shop):
    assert [template.pages for template in shop] == [12, 4, 3]
    for template, make in zip(shop, (product, category, plain), strict=True):
        assert {match_template(make(n), shop).template.id for n in range(50, 60)} == {template.id}


def test_six_mixed_pages_are_enough():
    templates = learn_templates([*map(product, range(4)), category(100), plain(200)])
    assert [template.pages for template in templates] == [4]
    assert match_template(category(101), templates) is None


def test_the_templates_own_text_is_left_out(shop):
    values = {field.value for field in match_template(product(50), shop).fields}
    assert values.isdisjoint({"Add to basket", "See also", "Department 3", "$0.00", "555 0100"})


def test_the_price_keeps_its_id_on_sale():
    assert len(ids_of(read([*map(product, TEN)]), map(price, TEN))) == 1


def test_rows_keep_their_labels_and_ids_in_any_order():
    pages = read([*map(product, TEN)])
    for n, fields in enumerate(pages):
        for label, value in sheet(n):
            field = holding(fields, value)
            assert (field.label, field.id, field.in_list) == (label, label.lower(), False)


def test_a_row_that_no_sample_had_is_read_with_its_label(shop):
    rows = [("Weight", "3 kg"), ("Voltage", "230 V"), ("Material", "Tin")]
    assert pairs(match_template(product(51, rows=rows), shop).fields)[2:] == rows


def test_constants_in_a_values_place_stay_values():
    fields = read([product(n, title="Gift card", amount="$25.00") for n in TEN])[0]
    assert [field.value for field in fields[:3]] == ["Gift card", "$25.00", "Acme"]
    assert holding(fields, "Acme").name == "brand"


def test_a_constant_heading_that_the_title_repeats_is_a_value():
    pages = [
        Document.from_html(
            f"<title>{name(n)} - Harbour Gulls</title><h2>Harbour Gulls</h2><h2>Season totals</h2>"
            f"<p class=player>{name(n)}</p>"
        )
        for n in TEN
    ]
    assert [field.value for field in read(pages)[0]] == ["Harbour Gulls", name(0)]


def test_members_of_a_list_share_ids_even_if_every_page_starts_with_the_same_one():
    fields = read([product(n, related=[90, 30 + n, 50 + n]) for n in TEN])[0]
    members = [holding(fields, price(n)) for n in (90, 30, 50)]
    assert {(field.id, field.in_list) for field in members} == {(members[0].id, True)}
    assert holding(fields, name(90)).id == holding(fields, name(30)).id
    assert not holding(fields, price(0)).in_list


def test_nested_lists():
    def body(n):
        discs = [[f"Song {n}-{d}-{t}" for t in range(2 + (n + d) % 3)] for d in range(1 + n % 3)]
        return f"<h1>{name(n)}</h1>" + "".join(
            f"<div><h3>Disc {n}-{d}</h3><ol><li>{'</li><li>'.join(songs)}</li></ol></div>"
            for d, songs in enumerate(discs)
        )

    fields = read_bodies(map(body, TEN))[2]
    for start, count in (("Disc", 3), ("Song", 9)):
        members = [field for field in fields if field.value.startswith(start)]
        assert (len(members), len({field.id for field in members})) == (count, 1)


def test_a_recurring_member_of_a_list_is_not_taken_for_the_template():
    genres = [["Drama", "Crime"], ["Comedy"], ["Drama", "War"], ["Horror"], ["Drama", "Epic"]] * 2
    pages = read_bodies(
        f"<h1>{name(n)}</h1><p>{', '.join(f'<b><a href=/g/{g}>{g}</a></b>' for g in listed)}</p>"
        for n, listed in enumerate(genres)
    )
    assert [[field.value for field in fields[1:]] for fields in pages] == genres
    assert len({field.id for fields in pages for field in fields[1:]}) == 1


def test_a_price_in_pieces_is_one_value():
    pages = read_bodies(
        f"<h1>{name(n)}</h1><p><sup>$</sup>{n + 5}<sup>.{n}5</sup></p><div><i>€</i>{n}.20</div>"
        for n in TEN
    )
    assert [field.value for field in pages[3][1:]] == ["$8.35", "€3.20"]


def test_running_text_is_one_value_wherever_its_links_fall():
    sentence = "This sentence goes on for long enough to be running text rather than a short value"
    texts = [
        f"{sentence} {n}." + f" <a href=/x>See {n}</a> or <b>not {n}</b>." * (n % 3) for n in TEN
    ]
    pages = read_bodies(f"<h1>{name(n)}</h1><div><p>{texts[n]}</p></div>" for n in TEN)
    assert [field.value for field in pages[1]] == [name(1), f"{sentence} 1. See 1 or not 1."]


def test_an_optional_line_does_not_shift_the_lines_after_it():
    phones = [f"(555) 010-{n:04}" for n in TEN]
    towns = [f"{MAKERS[n]}ton, OH 4410{n}" for n in TEN]
    pages = read_bodies(
        f"<table><tr><td><b>{name(n)}</b><br>{n + 1} High St<br>"
        + f"Suite {n}B<br>" * (n % 3 == 0)
        + f"{towns[n]}<br>{phones[n]}</td></tr></table>"
        for n in TEN
    )
    streets = [f"{n + 1} High St" for n in TEN]
    assert [len(ids_of(pages, values)) for values in (streets, towns, phones)] == [1, 1, 1]


@pytest.mark.parametrize("pages_with_it", [1, 3, 9])
def test_an_optional_table_does_not_shift_a_layout_without_classes(pages_with_it):
    def body(n):
        notice = f"<table><tr><td><i>Offer {n} ends soon</i></td></tr></table>" * (
            n < pages_with_it
        )
        return (
            f"{notice}<table><tr><td><font size=4><b>{name(n)}</b></font></td></tr></table>"
            f"<table><tr><td>{price(n)}</td><td>Ships in {n + 2} days</td></tr></table>"
        )

    pages = read_bodies(map(body, TEN))
    assert [len(ids_of(pages, map(value, TEN))) for value in (name, price)] == [1, 1]


@pytest.mark.parametrize("linked", [1, 4])
@pytest.mark.parametrize("label", ["", "<b>Seller:</b>"])
def test_a_value_that_is_sometimes_a_link_is_one_field(linked, label):
    sellers = [f"<a href=/s/{n}>{MAKERS[n]}</a>" if n < linked else MAKERS[n] for n in TEN]
    pages = read_bodies(
        f"<h1>{name(n)}</h1><div>{label}{sellers[n]}</div><p>{price(n)}</p>" for n in TEN
    )
    assert len(ids_of(pages, MAKERS)) == 1


def test_a_title_that_ends_in_a_colon_is_a_value():
    titles = [name(n) + ":" * (n == 3) for n in TEN]
    pages = read_bodies(f"<h2>{t}<span>Part {n}b</span></h2>" for n, t in enumerate(titles))
    assert len(ids_of(pages, map(name, TEN))) == 1
    assert pairs(pages[3]) == []


def test_a_part_that_was_constant_is_read_once_it_grows():
    form = "".join(f"<p>Tip {letter}</p>" for letter in "ABCDEF")
    samples = [page(f"<h1>{name(n)}</h1><div>{form}</div>", n) for n in TEN]
    grown = page(f"<h1>{name(11)}</h1><div>{form}<blockquote>Superb</blockquote></div>")
    *seen, unseen = read(samples, [grown])
    assert [field.value for field in seen[0] + unseen] == [name(0), name(11), "Superb"]


def test_an_extra_wrapper_does_not_hide_the_page(shop):
    wrapped = rewritten(product(52), ("<main>", "<div><center><main>"))
    read_values = [
        [(field.id, field.value) for field in match_template(document, shop).fields]
        for document in (wrapped, product(52))
    ]
    assert read_values[0][:6] == read_values[1][:6]


def test_new_hashes_in_every_class_change_nothing():
    def build(n, salt):
        title, amount, note = (f"css-{salt}{letter}" for letter in "xyz")
        return page(
            f"{HEADER}<div class={salt}><div class={title}>{name(n)}</div>"
            f"<div class={amount}>{price(n)}</div><div class={note}>Lot {n}a</div></div>",
            n,
        )

    *seen, rebuilt = read([build(n, "k3f") for n in TEN], [build(4, "q9z")])
    assert [(f.id, f.value) for f in rebuilt] == [(f.id, f.value) for f in seen[4]]


@pytest.mark.parametrize(
    "body",
    [
        "<h1>Access denied</h1><p>Prove that you are human.</p>",
        f"{HEADER}<main><div><h1>Just a moment</h1></div></main>{FOOTER}",
        f'{HEADER}<main><div class="pdp"><aside><b>{price(3)}</b></aside><h2>{name(3)}</h2>'
        f"<dl><dt>Weight</dt><dd>4 kg</dd><dt>Brand:</dt><dd>Acme</dd></dl></div></main>{FOOTER}",
        "",
    ],
    ids=["block page", "block page in the site's frame", "redesign", "empty"],
)
def test_other_pages_do_not_match(shop, body):
    assert match_template(page(body), shop) is None


def test_ids_survive_relearning_from_other_pages():
    first, second = (learn_templates([*map(product, range(n, n + 12))]) for n in (0, 24))
    assert first[0].id == second[0].id
    ids = [[f.id for f in match_template(product(53), t).fields] for t in (first, second)]
    assert ids[0] == ids[1]


def test_learning_depends_neither_on_hash_seeds_nor_on_the_order_of_pages():
    script = (
        "import sys; from tests.wrappers.sites import *;"
        "pages = [*map(product, range(8)), *map(category, (100, 101))][:: int(sys.argv[1])];"
        "print([t.model_dump_json() for t in learn_templates(pages)])"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script, step], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed, step in (("1", "1"), ("2", "-1"))
    }
    assert len(outputs) == 1


def test_a_template_reads_the_same_after_being_stored(shop):
    loaded = [Template.model_validate(json.loads(t.model_dump_json())) for t in shop]
    assert loaded == shop
    document = product(53)
    assert match_template(document, loaded).fields == match_template(document, shop).fields


def test_a_damaged_tree_is_refused():
    nodes = [{"tag": "html"}, {"tag": "p", "parent": 5}]
    with pytest.raises(ValidationError, match="must come after its parent"):
        Template.model_validate({"id": "a", "pages": 2, "nodes": nodes})


def test_very_deep_pages_are_learned():
    pages = read([page("<div>" * 450 + name(n), n) for n in range(3)])
    assert [fields[0].value for fields in pages] == [name(n) for n in range(3)]


def test_the_grammar_shows_variants_invariants_options_and_lists(shop):
    grammar = "\n".join(line.strip() for line in grammar_lines(shop[0]))
    assert '<td> "Material"\n<td> $material' in grammar
    assert '<p.code> "SKU" $sku' in grammar
    assert "<del.was>? $was" in grammar
    assert "<li.card>+" in grammar
    assert "Add to basket" not in grammar
    assert "Add to basket" in "".join(grammar_lines(shop[0], everything=True))


SOUP = st.lists(
    st.sampled_from(
        [f"<{tag}>" for tag in ("div", "p", "b", "br", "table", "tr", "td", "th", "dt", "dd", "li")]
        + [f"</{tag}>" for tag in ("div", "p", "b", "tr", "td", "a")]
        + ["<a href=/x/1>", "<h1>", "<div class=a>", "<td colspan=²>", "<span id=b>", "<td></td>"]
        + ["Size:", "Size", ":", "$", "5", "$5", "Size: 5", "(", "|", "a b", "重量：2", "✓"]
    ),
    max_size=40,
).map("".join)


@given(SOUP, st.lists(SOUP, min_size=3, max_size=5), SOUP)
def test_any_markup_gives_fields_that_are_on_the_page_in_its_order(start, middles, end):
    documents = [page(start + middle + end, n) for n, middle in enumerate(middles)]
    templates = learn_templates(documents[1:])
    for document in documents:
        match = match_template(document, templates)
        for field in match.fields if match else []:
            shown = "".join(text.value for text in field.texts)
            assert field.value
            assert "".join(field.value.split()) in "".join(shown.split())
        starts = [field.texts[0].index for field in match.fields] if match else []
        assert starts == sorted(starts)


def test_a_page_that_was_matched_is_matched_anew_with_other_templates():
    templates = learn_templates([product(n) for n in TEN])
    document = product(11)
    assert match_template(document, templates).template is templates[0]
    assert match_template(document, []) is None
    assert match_template(document, templates).template is templates[0]
