"""A page's structured data: JSON-LD, microdata and RDFa, in one shape."""

import html
import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from lxml import etree

from leadscrawl.html.document import Document, Element, per_document
from leadscrawl.html.scripts import carried_json_ld, json_values

Item = dict[str, Any]

# Keys that this module adds to an item.
SYNTAX = "@syntax"  # "json-ld", "microdata" or "rdfa"
ELEMENT = "@element"  # the item's scope, or its script
HELD_BY = "@held-by"  # the property of another item that holds it; "" at the top
SOURCES = "@sources"  # microdata and RDFa: the first element of each property
_OWN_KEYS = frozenset({SYNTAX, ELEMENT, HELD_BY, SOURCES})

MAX_VALUE_TEXTS = 400  # text nodes in one value, so that nested properties cost linear time

_URL_ATTRIBUTES = {"a": "href", "link": "href", "area": "href", "img": "src", "source": "src"}
_LINK_PROPERTIES = frozenset(
    {"url", "image", "logo", "item", "availability", "itemCondition", "sameAs", "contentUrl"}
)
_VOCABULARY = re.compile(r".*[/#:]")
_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,500}>")
_MICRODATA = etree.XPath("descendant-or-self::*[@itemprop or @itemscope]")
_RDFA = etree.XPath("descendant-or-self::*[@typeof or @property]")


@per_document
def items(document: Document) -> list[Item]:
    """Every typed item, nested ones too, shaped like JSON-LD. JSON-LD comes first."""
    found = list(_json_ld(document))
    if "itemscope" in document.source or "itemScope" in document.source:
        found += _annotated(document, _MICRODATA, "microdata", "itemscope", "itemtype", "itemprop")
    if 'typeof="' in document.source:
        found += _annotated(document, _RDFA, "rdfa", "typeof", "typeof", "property")
    return found


def types_of(item: Item) -> set[str]:
    """Its types in lower case, without a vocabulary: {"product"}."""
    if isinstance(named := item.get("@type"), str):
        return {_local(named).lower()}
    return {_local(name).lower() for name in _listed(named) if isinstance(name, str)}


def items_of_type(document: Document, *types: str) -> list[Item]:
    """The items that have any of the lower-case types."""
    return [item for item, own in _typed(document) if not own.isdisjoint(types)]


def values(item: Item, key: str) -> list[Any]:
    """A property's values, always as a list. Publishers get the key's letter case wrong."""
    for spelling in _spellings(key):
        if spelling in item:
            return _listed(item[spelling])
    return []


def children(document: Document, item: Item, key: str) -> list[Item]:
    """The items that a property holds, or refers to by `@id`."""
    resolved = (resolve(document, value) for value in values(item, key))
    return [value for value in resolved if isinstance(value, dict)]


def resolve(document: Document, value: Any) -> Any:
    """The item that an `@id` reference stands for. Any other value is returned as it is."""
    is_reference = isinstance(value, dict) and all(key.startswith("@") for key in value)
    name = value.get("@id") if is_reference else value
    return _by_id(document).get(name, value) if isinstance(name, str) else value


def text(item: Item, *keys: str) -> str | None:
    """The first value of the properties as plain text. A nested item gives its name."""
    for key in keys:
        for value in values(item, key):
            if isinstance(value, dict):
                inner = (values(value, name) for name in ("@value", "name", "url", "@id"))
                value = next((found[0] for found in inner if found), None)
            is_scalar = isinstance(value, str | int | float) and not isinstance(value, bool)
            if is_scalar and (plain := plain_text(str(value))):
                return plain
    return None


def plain_text(value: str) -> str:
    """Without tags and entities, which many publishers escape twice."""
    if "&" in value:
        value = html.unescape(html.unescape(value))
    return " ".join((_TAG.sub(" ", value) if "<" in value else value).split())


@per_document
def _typed(document: Document) -> list[tuple[Item, set[str]]]:
    return [(item, types_of(item)) for item in items(document)]


@per_document
def _by_id(document: Document) -> dict[str, Item]:
    named = [item for item in items(document) if isinstance(item.get("@id"), str)]
    return {item["@id"]: item for item in sorted(named, key=len)}  # the fullest one wins


@cache
def _spellings(key: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys((key, key.lower(), key.upper(), key[:1].upper() + key[1:])))


def _listed(value: Any) -> list[Any]:
    if not isinstance(value, list):
        return [] if value is None else [value]
    flat = [inner for m in value for inner in (m if isinstance(m, list) else [m])]
    return [member for member in flat if member is not None]


@lru_cache(maxsize=1024)
def _local(name: str) -> str:
    return name[found.end() :] if (found := _VOCABULARY.match(name.rstrip("/"))) else name


def _json_ld_values(document: Document) -> Iterator[tuple[Element, list[Any]]]:
    """Those of the scripts made for it, and then any of a new type that other scripts carry."""
    scripts = {s: "ld+json" in s.get("type", "").lower() for s in document.root.iter("script")}
    tagged = [(s, json_values(s.text or "")) for s, is_tagged in scripts.items() if is_tagged]
    known = {kind for _, found in tagged for kind in _top_types(found)}
    yield from tagged
    others = [s for s, is_tagged in scripts.items() if not is_tagged and s.text]
    if carrier := [script for script in others if "@context" in (script.text or "")][:1]:
        streamed = "__next_f" in (carrier[0].text or "")
        texts = (s.text or "" for s in others)
        source = "\n".join(t for t in texts if "@context" in t or (streamed and "__next_f" in t))
        carried = {repr(value): value for value in carried_json_ld(source)}.values()
        yield carrier[0], [value for value in carried if not known.issuperset(_top_types(value))]


def _top_types(value: Any) -> set[str]:
    nodes = [node for node in _listed(value) if isinstance(node, dict)]
    nodes += [n for node in nodes for n in _listed(node.get("@graph")) if isinstance(n, dict)]
    return {str(node["@type"]) for node in nodes if "@type" in node}


def _json_ld(document: Document) -> Iterator[Item]:
    for script, found in _json_ld_values(document):
        pending: list[tuple[str, Any]] = [("", found)]
        while pending:
            held_by, node = pending.pop()
            if isinstance(node, list):
                pending += [(held_by, member) for member in reversed(node)]
            elif isinstance(node, dict):
                _tidy_keys(node)
                for key, value in reversed(node.items()):
                    if not isinstance(value, str):
                        pending.append(("" if key == "@graph" else key, value))
                if "@type" in node:
                    node[SYNTAX], node[ELEMENT], node[HELD_BY] = "json-ld", script, held_by
                    yield node


def _tidy_keys(node: Item) -> None:
    if ":" in "".join(node):
        for key in [key for key in node if ":" in key]:
            node.setdefault(_local(key), node[key])
    for key in _OWN_KEYS.intersection(node):
        del node[key]


def _annotated(
    document: Document, finder: etree.XPath, syntax: str, scope: str, kind: str, names: str
) -> list[Item]:
    """Microdata and RDFa Lite differ only in the names of their attributes."""
    scopes: dict[Element, Item] = {}
    for element in finder(document.root):
        properties = [_local(name) for name in element.get(names, "").split()]
        value: Any
        if element.get(scope) is not None:
            value = scopes[element] = {
                "@type": element.get(kind, "").split(),
                SYNTAX: syntax,
                ELEMENT: element,
                HELD_BY: properties[0] if properties else "",
                SOURCES: {},
            }
            if identifier := element.get("itemid") or element.get("resource"):
                value["@id"] = identifier
        else:
            value = _property_value(document, element, properties)
        owner = next((scopes[a] for a in element.iterancestors() if a in scopes), None)
        if owner is not None and value:
            _add(owner, properties, value, element)
    return [item for item in scopes.values() if item["@type"]]


def _add(owner: Item, properties: list[str], value: Any, element: Element) -> None:
    for name in properties:
        if name.startswith("@"):
            continue
        owner[SOURCES].setdefault(name, element)
        if name not in owner:
            owner[name] = value
        elif isinstance(owner[name], list):
            owner[name].append(value)
        else:
            owner[name] = [owner[name], value]


def _property_value(document: Document, element: Element, properties: list[str]) -> str:
    stated = element.get("content") or element.get("datetime") or element.get("value")
    start, end = document.span(element)
    # The standard reads a link's address, but a link marked as a name or brand means its text.
    if not stated and (start == end or not _LINK_PROPERTIES.isdisjoint(properties)):
        stated = element.get(_URL_ATTRIBUTES.get(str(element.tag), "href"))
    if stated:
        return stated.strip()
    shown = document.texts[start : min(end, start + MAX_VALUE_TEXTS)]
    return " ".join("".join(t.gap + t.value for t in shown).split())
