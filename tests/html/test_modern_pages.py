import json

import pytest

from leadscrawl.html import markup
from leadscrawl.html.document import Document

ITEM = {"@context": "https://schema.org", "@type": "Product", "name": 'Fjellro "Ull" 130'}
TEXT = json.dumps(ITEM)
ROW = "5:" + json.dumps(["$", "script", None, {"dangerouslySetInnerHTML": {"__html": TEXT}}])


def shadow(content):
    return f"<template shadowrootmode=open>{content}</template>"


def pushed(*chunks):
    return "".join(f"<script>self.__next_f.push([1,{json.dumps(c)}])</script>" for c in chunks)


def names(html):
    return [item["name"] for item in markup.items_of_type(Document.from_html(html), "product")]


def test_a_shadow_root_shows_its_hosts_children_in_their_slots():
    inner = f"<x-b>{shadow('<p>3</p><slot></slot>')}<slot name=passed></slot></x-b>"
    root = shadow(f"<slot name=top>no</slot><slot name=unused>2</slot>{inner}<slot></slot>")
    light = "5<p slot=passed>4</p><h1 slot=top>1</h1><p slot=none>no</p><p>6</p>7"
    page = Document.from_html(f"<x-a>{root}{light}</x-a><template>no</template><p>8")
    assert [text.value for text in page.texts] == list("12345678")


@pytest.mark.parametrize(
    "html",
    [
        f"<script>(self.__next_s=[]).push([0,{json.dumps({'children': TEXT})}])</script>",
        pushed(ROW),
        pushed(ROW[:120], ROW[120:]),
        pushed(f"1a:T5c0,{TEXT}2:null", ROW),
        f"<script id=__NEXT_DATA__ type=application/json>{json.dumps({'schema': ITEM})}</script>",
        f"<script type=application/ld+json>{TEXT}</script>{pushed(ROW)}",
    ],
)
def test_json_ld_in_a_scripts_data_is_read_once(html):
    assert names(html) == [ITEM["name"]]


def test_code_that_builds_json_ld_is_not_data():
    assert names('<script>x = {"@context": "s", "@type": "Product", "name": title}</script>') == []
