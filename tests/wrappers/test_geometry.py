"""Labels from bounding boxes, with a real browser."""

import json
import math
from dataclasses import replace

import pytest

from leadscrawl.errors import InputError
from leadscrawl.html.document import Document
from leadscrawl.rendering.drawing import draw_labels, viewer
from leadscrawl.wrappers.geometry import best_first, score
from leadscrawl.wrappers.induction import learn_templates
from leadscrawl.wrappers.layout import Box, read_layout
from leadscrawl.wrappers.matching import match_template
from tests.wrappers.sites import holding, name, page, pairs, product, read

SIX = range(6)
VALUE = Box(700, 500, 760, 520)


@pytest.fixture(scope="class")
def view(chromium):
    with viewer(chromium) as opened:
        yield opened


def with_layout(document, layout):
    return Document(replace(document.capture, layout=layout))


def measured(view, documents, count=2):
    return [with_layout(d, view.show(d)) for d in documents[:count]] + documents[count:]


def at(text, left, top, mark):
    return f'<div class={mark} style="position:absolute;left:{left}px;top:{top}px">{text}</div>'


@pytest.mark.parametrize(
    "label",
    [
        Box(770, 500, 800, 520),
        Box(700, 530, 760, 550),
        Box(0, 500, 50, 520),
        Box(640, 470, 690, 490),
    ],
    ids=["right", "below", "far", "diagonal"],
)
def test_discarded_places(label):
    assert score(label, VALUE) == math.inf


def test_aligned_boxes_score_zero_and_others_by_distance_and_angle():
    assert score(Box(600, 500, 650, 520), VALUE) == score(Box(700, 470, 720, 490), VALUE) == 0
    assert score(Box(600, 490, 650, 510), VALUE) == pytest.approx(
        50 * math.sin(2 * math.atan(1 / 16))
    )


def test_nothing_may_stand_between():
    labels, values = {"label": Box(500, 500, 550, 520)}, {"value": VALUE}
    assert best_first(labels, values) == {"value": "label"}
    assert best_first(labels, values, [Box(600, 500, 650, 520)]) == {}


def test_distance_breaks_ties_and_a_label_is_used_once():
    labels = {"beside": Box(640, 500, 690, 520), "above": Box(700, 440, 760, 460)}
    values = {"value": VALUE, "under": Box(640, 560, 690, 580)}
    assert best_first(labels, values) == {"value": "beside"}


@pytest.mark.parametrize(
    "stored", ["", "[]", "{", '{"format": 2, "texts": []}', '{"format": 1, "texts": [[]]}']
)
def test_a_layout_that_cannot_be_read_leaves_labelling_to_structure(stored):
    templates = learn_templates([with_layout(product(n), stored) for n in SIX])
    assert templates[0].labelled_by == "structure"
    assert holding(match_template(product(1), templates).fields, "2 kg").label == "Weight"


def test_boxes_are_matched_with_texts_though_a_script_added_and_moved_some():
    document = page("<p>a</p><p>x</p><p>b</p><p>x</p><p>c</p><p>x</p><p>d</p>")
    shown = ["d", "banner", "a", "x", "b", "new", "x", "c", "x"]
    texts = [[text, 0, top, 9, top + 1, 0] for top, text in enumerate(shown)]
    layout = read_layout(document, json.dumps({"format": 1, "texts": texts}))
    assert [layout.boxes[index].top for index in range(7)] == [2, 3, 4, 6, 7, 8, 0]


class TestInChromium:
    def test_only_geometry_sees_through_css_order(self, view):
        style = "<style>.s{display:grid;grid-template-columns:120px 120px}</style>"
        documents = [
            page(
                f"<h1>{name(n)}</h1><div class=s><span class=a style='order:1'>Width:</span>"
                f"<span class=b style='order:4'>{n}1 cm</span><span class=c style='order:3'>Depth:"
                f"</span><span class=d style='order:2'>{n}2 cm</span></div>",
                n,
                head=style,
            )
            for n in SIX
        ]
        assert pairs(read(documents)[5]) == [("Width", "51 cm"), ("Depth", "52 cm")]
        templates = learn_templates(measured(view, documents))
        assert templates[0].labelled_by == "geometry"
        fields = match_template(documents[5], templates).fields
        assert pairs(fields) == [("Depth", "51 cm"), ("Width", "52 cm")]

    def test_labels_that_follow_their_values_in_the_source(self, view):
        style = "display:flex;flex-direction:column-reverse"
        row = "<div class={} style=" + style + "><b>{}</b><i>{}</i></div>"
        documents = [
            page(row.format("a", f"Oak {n}a", "Frame") + row.format("b", f"Felt {n}b", "Seat"), n)
            for n in SIX
        ]
        assert pairs(read(measured(view, documents))[5]) == [
            ("Frame", "Oak 5a"),
            ("Seat", "Felt 5b"),
        ]

    def test_right_to_left_pages_are_mirrored(self, view):
        documents = [
            page(
                at(f"{n}1", 500, 100, "a")
                + at(f"{n}2", 300, 100, "b")
                + at("الوزن", 600, 100, "c")
                + at("الطول", 400, 100, "d"),
                n,
                attributes="dir=rtl",
            )
            for n in SIX
        ]
        fields = read(measured(view, documents))[5]
        assert [(field.name, field.value) for field in fields] == [
            ("weight", "51"),
            ("length", "52"),
        ]

    def test_a_header_labels_its_column_in_a_grid_of_blocks(self, view):
        style = "<style>.r{display:flex}.r>*{width:150px}</style>"
        row = "<div class='r {}'><div>{}</div><div>{}</div></div>"
        documents = [
            page(
                row.format("head", "Bore", "Stroke")
                + "".join(row.format("line", f"{n}{i} mm", f"{n}{i} cm") for i in range(2 + n % 3)),
                n,
                head=style,
            )
            for n in SIX
        ]
        assert pairs(read(measured(view, documents))[3]) == [
            *(("Bore", "30 mm"), ("Stroke", "30 cm")),
            *(("Bore", "31 mm"), ("Stroke", "31 cm")),
        ]

    def test_one_contradicting_sample_drops_an_association(self, view):
        def build(n, top):
            return page(
                at(f"{n}a", 200, top, "a")
                + at(f"{n}b", 600, 400, "b")
                + at("Finish", 100, 100, "c"),
                n,
            )

        agreeing = measured(view, [build(n, 100) for n in SIX])
        assert pairs(read(agreeing)[5]) == [("Finish", "5a")]
        assert pairs(read([*agreeing, *measured(view, [build(6, 300)])])[5]) == []

    def test_a_heading_in_the_next_column_is_no_label(self, view):
        documents = [
            page(
                f"<section>{at('More views', 0, 100, 'a')}</section>"
                f"<section>{at(name(n), 400, 100, 'b')}</section>",
                n,
            )
            for n in SIX
        ]
        assert pairs(read(measured(view, documents))[5]) == []

    def test_a_closed_tab_is_labelled_by_structure(self, view):
        documents = [
            page(
                f"<p><b>Size:</b> {n}a</p><p class=tab><b>Finish:</b> {n}b</p>",
                n,
                head="<style>.tab{display:none}</style>",
            )
            for n in SIX
        ]
        nodes = learn_templates(measured(view, documents))[0].nodes
        found = [
            (label.text, label.method) for n in nodes if n.variant for label in n.variant.labels
        ]
        assert found == [("Size", "geometry"), ("Finish", "structure")]

    def test_a_shown_page_runs_no_script_and_stays_where_it_is(self, view):
        head = "<meta http-equiv=refresh content='0;url=/next'>"
        document = page("<p>Plain</p><script>document.body.append('Scripted')</script>", head=head)
        assert [entry[0] for entry in json.loads(view.show(document))["texts"]] == ["Plain"]


def test_labels_are_drawn_on_a_screenshot(chromium, tmp_path):
    document = product(1)
    match = match_template(document, learn_templates([*map(product, SIX)]))
    drawn, bare = tmp_path / "drawn.png", tmp_path / "bare.png"
    draw_labels(document, match, drawn, chromium)
    draw_labels(document, replace(match, fields=[]), bare, chromium)
    assert drawn.read_bytes().startswith(b"\x89PNG")
    assert drawn.stat().st_size > bare.stat().st_size
    with pytest.raises(InputError, match="cannot be written"):
        draw_labels(document, match, tmp_path / "missing" / "a.png", chromium)


def test_which_pages_were_measured_does_not_change_the_merge():
    documents = [product(n) for n in SIX]
    no_boxes = json.dumps({"format": 1, "texts": []})
    learned = [
        learn_templates([with_layout(d, no_boxes) if d is chosen else d for d in documents])
        for chosen in documents[:3]
    ]
    assert learned[0] == learned[1] == learned[2]
