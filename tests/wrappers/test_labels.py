"""Labels from a page's structure."""

import pytest

from leadscrawl import lexicons
from leadscrawl.wrappers.phrases import common_name, spelling, split_label
from tests.wrappers.sites import MAKERS, holding, ids_of, name, pairs, price, read_bodies, sheet

TEN = range(10)
SHEETS = {
    "cells": ("<table>{}</table>", "<tr><td>{}</td><td>{}</td></tr>"),
    "header cells": ("<table>{}</table>", "<tr><th>{}</th><td><a href=/x>{}</a></td></tr>"),
    "spacer cells": (
        "<table>{}</table>",
        "<tr><td><b>{}</b></td><td>:</td><td></td><td>{}</td></tr>",
    ),
    "linked header cells": ("<table>{}</table>", "<tr><th><a href=/w>{}</a></th><td>{}</td></tr>"),
    "linked cells": ("<table>{}</table>", "<tr><td><a href=/w>{}</a></td><td>{}</td></tr>"),
    "a row each": ("<table>{}</table>", "<tr><td><b>{}:</b></td></tr><tr><td>{}</td></tr>"),
    "a table each": ("<div>{}</div>", "<table><tr><td><b>{}</b></td><td>{}</td></tr></table>"),
    "definitions": ("<dl>{}</dl>", "<dt>{}</dt><dd>{}</dd>"),
    "bold runs": ("<p>{}</p>", "<b>{}:</b> {}<br>"),
    "bold runs without colons": ("<p>{}</p>", "<b>{}</b> {}<br>"),
    "colon outside": ("<font>{}</font>", "<b>{}</b>: {}<br>"),
    "bold values": ("<p>{}</p>", "{}: <b>{}</b><br>"),
    "one line": ("<p>{}</p>", "<span>{}:</span> <span>{}</span> | "),
    "lines": ("<p>{}</p>", "{}: {}<br>"),
    "items": ("<ul>{}</ul>", "<li>{}: {}</li>"),
    "item spans": ("<ul>{}</ul>", "<li><span>{}</span><span>{}</span></li>"),
    "alternating blocks": ("<div>{}</div>", "<div class=k>{}</div><div class=v>{}</div>"),
    "headings": ("<div>{}</div>", "<h4>{}</h4><p>{}</p>"),
}


@pytest.mark.parametrize("markup", SHEETS)
def test_data_sheets(markup):
    around, row = SHEETS[markup]
    pages = read_bodies(
        f"<h1>{name(n)}</h1>" + around.format("".join(row.format(*pair) for pair in sheet(n)))
        for n in range(12)
    )
    for n, fields in enumerate(pages):
        assert pairs(fields) == sheet(n)
        assert [field.id for field in fields[1:]] == [label.lower() for label, _ in sheet(n)]
        assert not any(field.in_list for field in fields)


@pytest.mark.parametrize("markup", SHEETS)
def test_data_sheets_in_sections_that_come_and_go(markup):
    around, row = SHEETS[markup]
    sections = {
        "Entry": ["Fee", "Admitted", "Essays"],
        "Costs": ["Tuition", "Board", "Books"],
        "Campus": ["Acres", "Halls", "Clubs"],
    }

    def shown(n):
        return {
            title: [(k, f"{n + 1}{i}{j}") for j, k in enumerate(labels) if (n + i) % 7 != j]
            for i, (title, labels) in enumerate(sections.items())
            if n % 5 != i
        }

    pages = read_bodies(
        f"<h1>{name(n)}</h1>"
        + "".join(
            f"<div><h3>{title}</h3>{around.format(''.join(row.format(*r) for r in rows))}</div>"
            for title, rows in shown(n).items()
        )
        for n in TEN
    )
    for n, fields in enumerate(pages):
        assert pairs(fields) == [pair for rows in shown(n).values() for pair in rows]


def test_two_pairs_in_a_row_that_shift_from_page_to_page():
    def body(n):
        cells = [f"<td><b>{label}:</b></td><td>{value}</td>" for label, value in sheet(n)]
        rows = ["".join(cells[i : i + 2]) for i in range(0, len(cells), 2)]
        return f"<h1>{name(n)}</h1><table><tr>{'</tr><tr>'.join(rows)}</tr></table>"

    pages = read_bodies(map(body, range(12)))
    assert [pairs(fields) for fields in pages] == [sheet(n) for n in range(12)]
    assert ids_of(pages, [f"{n + 1} kg" for n in range(12)]) == {"weight"}


@pytest.mark.parametrize(
    "first_row",
    [
        "<td colspan=2>{name}</td>",
        "<td>{name}</td><td>{price}</td>",
        "<td>{maker}</td><td>{price}</td>",
    ],
)
def test_a_name_above_labelled_rows_is_not_taken_for_a_label(first_row):
    firsts = [first_row.format(name=name(n), price=price(n), maker=MAKERS[n % 4]) for n in TEN]
    pages = read_bodies(
        f"<table><tr>{firsts[n]}</tr>"
        + "".join(f"<tr><td>{label}</td><td>{value}</td></tr>" for label, value in sheet(n))
        + "</table>"
        for n in TEN
    )
    assert [pairs(fields) for fields in pages] == [sheet(n) for n in TEN]
    assert len({fields[0].id for fields in pages}) == 1
    assert all(f">{fields[0].value}<" in first for fields, first in zip(pages, firsts, strict=True))


def test_values_that_recur_are_not_taken_for_labels():
    rows = [
        [("Town", ["Leeds", "York"][n % 2])]
        + [("Shift", ["Nights", "Days", "Late"][n % 3])] * (n > 2)
        + [("Terms", ["Full time", "Part time"][n // 5])]
        for n in TEN
    ]
    pages = read_bodies(
        f"<h1>{name(n)}</h1><div>{''.join(f'<h5>{k}</h5><p>{v}</p>' for k, v in rows[n])}</div>"
        for n in TEN
    )
    assert [pairs(fields) for fields in pages] == rows


def test_singular_and_plural_are_one_field_under_the_pages_own_label():
    pages = read_bodies(
        f"<h1>{name(n)}</h1><div><h4>Director{'s' * (n % 2)}:</h4><a href=/p/1>{MAKERS[n]}</a>"
        + f", <a href=/p/2>Aide {n}</a>" * (n % 2)
        + f"</div><div><h4>Year:</h4>{1990 + n}</div>"
        for n in TEN
    )
    assert len(ids_of(pages, MAKERS)) == 1
    assert [holding(pages[n], MAKERS[n]).label for n in (0, 1)] == ["Director", "Directors"]


def test_a_header_labels_its_column():
    def body(n):
        rows = "".join(
            f"<tr><td>{2000 + n + i}</td><td></td><td>{n}.{i}</td><td>{n}{i}%</td></tr>"
            for i in range(2 + n % 3)
        )
        return (
            f"<table><tr><td colspan=2>Season</td><td>Points</td><td>Hits</td></tr>{rows}</table>"
        )

    assert pairs(read_bodies(map(body, TEN))[3]) == [
        *(("Season", "2003"), ("Points", "3.0"), ("Hits", "30%")),
        *(("Season", "2004"), ("Points", "3.1"), ("Hits", "31%")),
    ]


def test_two_tables_with_linked_rows_keep_their_own_headers():
    def table(n, title, heads):
        rows = "".join(
            f"<tr><td><a href=/g>{title} {n}-{i}</a></td><td>{n}.{i}</td><td>{i}.{n}</td></tr>"
            for i in range(9 + n % 3)
        )
        return (
            f"<table><tr><td>{title}</td><td>{heads[0]}</td><td>{heads[1]}</td></tr>{rows}</table>"
        )

    fields = read_bodies(
        table(n, "Season", ("Points", "Fouls")) + table(n, "Game", ("Minutes", "Steals"))
        for n in TEN
    )[0]
    labels = ["Season", "Points", "Fouls"] * 9 + ["Game", "Minutes", "Steals"] * 9
    assert [field.label for field in fields] == labels


def test_headers_that_differ_from_page_to_page():
    pages = read_bodies(
        f"<table><tr><td>PPG</td><td>{['RPG', 'APG'][n % 2]}</td></tr>"
        f"<tr><td>{n}.1</td><td>{n}.2</td></tr></table>"
        for n in TEN
    )
    assert pairs(pages[2] + pages[3]) == [
        *(("PPG", "2.1"), ("RPG", "2.2")),
        *(("PPG", "3.1"), ("APG", "3.2")),
    ]


@pytest.mark.parametrize(
    ("markup", "label"),
    [
        ("<p>Price: <a href=/help>What is this?</a> <b>{}</b></p>", "Price"),
        ("<p><b>Fee <small>(per year)</small></b> <span>{}</span></p>", "Fee (per year)"),
        ("<p><b>{}</b><span>Deposit</span></p>", "Deposit"),
        ("<p>Deposit {}</p>", "Deposit"),
        ("<p><a href=/back>Back to results</a></p><p>{}</p>", None),
        ("<p>We ship everywhere, and at no cost to you.</p><p>{}</p>", None),
        ("<div><p>Our promise</p><p>Fair trade</p></div><div>{}</div>", None),
    ],
)
def test_what_labels_a_value(markup, label):
    pages = read_bodies(f"<h1>{name(n)}</h1>" + markup.format(price(n)) for n in TEN)
    assert holding(pages[0], price(0)).label == label


def test_an_empty_label_does_not_name_the_next_line():
    pages = read_bodies(
        f"<p class=a>Allergens: {f'{n}, 9' * (n % 3 > 0)}</p><p class=b>{price(n)}</p>" for n in TEN
    )
    assert [pairs(fields) for fields in pages[:2]] == [[], [("Allergens", "1, 9")]]


def test_a_search_box_keeps_its_caption():
    pages = read_bodies(f"<p>Search: <input name=q></p><p>{name(n)}</p>" for n in TEN)
    assert pairs(pages[0]) == []


def test_a_menu_in_a_table_is_no_row_of_headers():
    menu = "<tr><td><a href=/>Home</a></td><td><a href=/help>Help</a></td></tr>"
    pages = read_bodies(
        f"<table>{menu}<tr><td>{name(n)}</td><td>{price(n)}</td></tr></table>" for n in TEN
    )
    assert pairs(pages[0]) == []


def test_a_long_label_in_a_table():
    label = "Share of full-time students who were given a grant in their first year"
    pages = read_bodies(f"<table><tr><td>{label}</td><td>{n}%</td></tr></table>" for n in TEN)
    assert pairs(pages[1]) == [(label, "1%")]


def test_a_heading_labels_the_first_value_of_each_record():
    def body(n):
        rows = [
            f"<tr><td>{name(20 * n + i)}</td><td>Role {n}{i}x</td></tr>" for i in range(7 + n % 3)
        ]
        return f"<h3>Cast</h3><table>{''.join(rows)}</table>"

    assert pairs(read_bodies(map(body, TEN))[0]) == [("Cast", name(n)) for n in range(7)]


def test_a_constant_link_in_a_data_sheet_is_a_value():
    pages = read_bodies(
        f"<p><b>Team:</b> <a href=/t>Gulls</a><br><b>Age:</b> {20 + n}</p>"
        "<p>Share: <a href=/m>Mail</a> <a href=/p>Print</a></p>"
        for n in TEN
    )
    assert pairs(pages[0]) == [("Team", "Gulls"), ("Age", "20")]


def test_a_data_sheet_shown_twice_counts_once():
    pages = read_bodies(
        "".join(f"<div id={tab}><b>Year:</b> {1990 + n}</div>" for tab in ["a", "b"][n % 3 == 0 :])
        + f"<h1>{name(n)}</h1>"
        for n in TEN
    )
    assert [[f.id for f in fields if f.label] for fields in pages] == [["year"]] * 10


def test_a_headline_has_no_label():
    pages = read_bodies(f"<div>Job details</div><h1>Acme: {name(n)}</h1>" for n in TEN)
    assert [(field.label, field.value) for field in pages[0]] == [(None, f"Acme: {name(0)}")]


def test_later_values_of_a_row_have_its_label_but_not_its_common_name():
    pages = read_bodies(f"<p><b>Price:</b> <i>{price(n)}</i> <u>-{n}%</u></p>" for n in TEN)
    assert [(f.label, f.name) for f in pages[1]] == [("Price", "price"), ("Price", None)]


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Poids : 2 kg", ("Poids", "2 kg")),
        ("重量：2kg", ("重量", "2kg")),
        ("ISBN-13: 978-0", ("ISBN-13", "978-0")),
        ("Opens at 9:30", (None, "Opens at 9:30")),
        ("See https://a.example", (None, "See https://a.example")),
        ("Size:", (None, "Size:")),
    ],
)
def test_a_label_and_a_value_in_one_text(text, parts):
    assert split_label(text) == parts


@pytest.mark.parametrize(
    ("label", "common"),
    [
        ("EAN", "gtin"),
        ("Gewicht (kg)", "weight"),
        ("Art.-Nr.:", "sku"),
        ("PREÇO NORMAL", "list_price"),
        ("Цвет", "colour"),
        ("素材", "material"),
        ("Shipping weight limit", None),
    ],
)
def test_common_names(label, common):
    assert common_name(label) == common


def test_no_label_has_two_common_names():
    names = {}
    for common, labels in lexicons.table("labels").items():
        for label in labels:
            names.setdefault(spelling(label), set()).add(common)
    assert {label: found for label, found in names.items() if len(found) > 1} == {}
