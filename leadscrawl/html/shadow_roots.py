"""Declarative shadow roots, which a browser shows without running any script."""

from collections import defaultdict

from lxml import etree

_DATA_TAGS = ("script", "meta", "link")
_UNWRAPPED = "leadscrawl-unwrapped"  # marks the tags to remove, whose content stays


def flatten_shadow_roots(root: etree._Element) -> None:
    """Replace each host's children by its shadow root, with those children in their slots."""
    templates = root.iter("template")
    roots = [t for t in templates if t.get("shadowrootmode") or t.get("shadowroot")]
    for template in reversed(roots):  # inner ones first, so that each slot is its own root's
        if (host := template.getparent()) is not None:
            _fill_slots(host, template)
    if roots:
        etree.strip_tags(root, _UNWRAPPED)


def _fill_slots(host: etree._Element, template: etree._Element) -> None:
    given: dict[str, list[etree._Element]] = defaultdict(list)
    given[""] += _wrapped(host.text)
    host.text = None
    for child in list(host):
        tail, child.tail = child.tail, None
        if child is not template and child.tag not in _DATA_TAGS:
            host.remove(child)
            given[child.get("slot", "")].append(child)
        given[""] += _wrapped(tail)
    for slot in list(template.iter("slot")):
        if content := given.pop(slot.get("name", ""), None):
            slot.text, slot[:] = None, content
        slot.tag = _UNWRAPPED
    template.tag = _UNWRAPPED


def _wrapped(text: str | None) -> list[etree._Element]:
    """Loose text as an element, so that it can be moved like one."""
    if not text or text.isspace():
        return []
    element = etree.Element(_UNWRAPPED)
    element.text = "".join(character if character >= " " else " " for character in text)
    return [element]
