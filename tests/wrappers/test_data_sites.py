"""The habits of directories and catalogues: layout tables, run-on lines, tables of figures."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leadscrawl.wrappers.compounds import inner_labels, parts_of
from leadscrawl.wrappers.model import Field
from tests.wrappers.sites import MAKERS, THINGS, holding, ids_of, name, pairs, read_bodies

TEN = range(10)


@pytest.mark.parametrize("separator", [" | ", ", ", "; ", " - ", "&nbsp;&nbsp;", " · "])
def test_several_labelled_values_in_one_text(separator):
    def facts(n):
        return [("Born", f"May {n + 1}, 1980"), ("Weight", f"{80 + n} kg"), ("Home Town", name(n))]

    pages = read_bodies(
        f"<h1>{name(n)}</h1><p>{separator.join(map(': '.join, facts(n)))}</p>" for n in TEN
    )
    assert [pairs(fields) for fields in pages] == [facts(n) for n in TEN]
    assert ids_of(pages, [f"{80 + n} kg" for n in TEN]) == {"weight"}


def test_a_new_label_in_a_line_of_several():
    pages = read_bodies(
        f"<h1>{name(n)}</h1><p>Size: {n} | {'Lid: glass | ' * (n == 4)}Age: {n + 20}</p>"
        for n in TEN
    )
    assert pairs(pages[4]) == [("Size", "4"), ("Lid", "glass"), ("Age", "24")]


def test_a_colon_in_a_value_starts_no_label():
    pages = read_bodies(f"<h1>{name(n)}</h1><p>Series: {THINGS[n]}: Part {n}</p>" for n in TEN)
    assert pairs(pages[1]) == [("Series", "Lamp: Part 1")]


@given(st.lists(st.text("aB1 :：|,-", max_size=30), min_size=1, max_size=4))
def test_the_parts_of_any_line_are_in_it(lines):
    if labels := inner_labels(lines * 2):
        for part in parts_of(Field("line", None, None, lines[0], []), labels):
            assert part.label in lines[0]
            assert part.value in lines[0]


def test_a_value_over_several_tags_is_also_read_whole():
    pages = read_bodies(
        f"<h1>{name(n)}</h1><p>Economy: <b>{n + 20}</b> city / <b>{n + 30}</b> highway</p>"
        for n in TEN
    )
    assert ("Economy", "21 city / 31 highway") in pairs(pages[1])


def test_an_advert_above_the_main_table_of_a_layout_without_classes():
    def body(n):
        advert = f'<font>Sponsored</font><br><a href="/ad/{n}">{name(n + 40)}</a><br>Offer {n}'
        main = f'<h2>{name(n)}</h2>{n + 1} {MAKERS[n]} Street<br><a href="/w/{n}">Map {n}</a>'
        reviews = [f"<b>{MAKERS[n - i]}</b> said<br>Review {i} of {n}" for i in range(n % 4)]
        cells = [*[advert] * (n % 3 == 0), main, *reviews]
        return "".join(f"<table><tr><td>{cell}</td></tr></table>" for cell in cells)

    pages = read_bodies(map(body, TEN))
    assert len(ids_of(pages, [name(n) for n in TEN])) == 1
    assert not holding(pages[0], name(0)).in_list


def test_a_street_among_optional_lines():
    streets = [f"{n + 1} {MAKERS[n]} Street" for n in TEN]
    pages = read_bodies(
        f"<h1>{name(n)}</h1><p>{f'{MAKERS[n]} Hotel<br>' * (n % 3 == 0)}{streets[n]}<br>"
        f"{THINGS[n]}ville, TX 7000{n}</p>"
        for n in TEN
    )
    assert len(ids_of(pages, streets)) == 1


def test_column_headers_that_are_links():
    heads = ["GP", "MIN", "REB", "AST"]
    top = "".join(f'<td><a href="?sort={head}">{head}</a></td>' for head in heads)
    pages = read_bodies(
        f"<h1>{name(n)}</h1><table><tr><td></td>{top}</tr><tr><td>Season</td>"
        f"{''.join(f'<td>{n}.{i}</td>' for i in range(4))}</tr></table>"
        for n in TEN
    )
    assert pairs(pages[3]) == [(head, f"3.{i}") for i, head in enumerate(heads)]


@pytest.mark.parametrize("mark", [' <a href="/help">?</a>', "<sup>1</sup>", "<sup>†</sup>"])
def test_a_help_link_or_footnote_is_neither_label_nor_value(mark):
    pages = read_bodies(
        f"<h1>{name(n)}</h1><table><tr><th>Tuition{mark}</th><td>{n}00</td></tr>"
        f"<tr><th>Staff</th><td>{n}5</td></tr></table>"
        for n in TEN
    )
    assert pairs(pages[3]) == [("Tuition", "300"), ("Staff", "35")]


def test_a_link_to_more_is_no_member_of_a_list():
    def body(n):
        links = [*MAKERS[n : n + 1 + n % 3], *["See more »"] * (n % 2)]
        return (
            f"<h1>{name(n)}</h1><p><b>Cast:</b> {', '.join(f'<a href=/x>{x}</a>' for x in links)}"
        )

    assert pairs(read_bodies(map(body, TEN))[1]) == [("Cast", "Brix"), ("Cast", "Corva")]


def test_a_table_that_ends_in_a_row_of_its_own():
    def rows(n):
        return [("Zoom", f"{n}x"), ("Depth", f"{n} cm"), ("Lens", name(n)), (THINGS[n], "Yes")]

    pages = read_bodies(
        f"<h1>{name(n)}</h1><table>"
        + "".join(f"<tr><td>{label}</td><td>{value}</td></tr>" for label, value in rows(n))
        + "</table>"
        for n in TEN
    )
    assert pairs(pages[2]) == rows(2)


def test_a_constant_item_is_a_value_and_does_not_label_the_next():
    pages = read_bodies(
        f"<h1>{name(n)}</h1><ul><li>{THINGS[n]}</li><li>Coed</li><li>{MAKERS[n]} Church</li></ul>"
        for n in TEN
    )
    assert holding(pages[0], "Aldo Church").label is None
    assert holding(pages[0], "Coed")


def test_an_optional_counter_above_a_street():
    streets = [f"{n + 1} {MAKERS[n]} Street" for n in TEN]
    pages = read_bodies(
        f"<h1>{name(n)}</h1><div>{f'<p>{n} reviews</p>' * (n % 3 > 0)}<p>{streets[n]}</p></div>"
        for n in TEN
    )
    assert len(ids_of(pages, streets)) == 1


def test_tables_that_come_and_go_each_under_a_heading_row():
    sections = {"Entry": ["Fee", "Essays"], "Costs": ["Board", "Books"], "Site": ["Acres", "Halls"]}

    def shown(n):
        return {
            title: [(label, f"{n + 1}{i}{j}") for j, label in enumerate(labels)]
            for i, (title, labels) in enumerate(sections.items())
            if n % 4 != i
        }

    def table(title, rows):
        cells = "".join(f"<tr><td>{label}</td><td>{value}</td></tr>" for label, value in rows)
        return f"<table><tr><td colspan=2><b>{title}</b></td></tr>{cells}</table>"

    pages = read_bodies(
        f"<h1>{name(n)}</h1>" + "".join(table(*part) for part in shown(n).items()) for n in TEN
    )
    for n, fields in enumerate(pages):
        assert pairs(fields) == [pair for rows in shown(n).values() for pair in rows]
