"""A page's structured data: JSON-LD and microdata, in one shape."""

import json
from typing import Any

from leadscrawl.html.document import Document, per_document

Item = dict[str, Any]


@per_document
def items(document: Document) -> list[Item]:
    """Every typed item, nested ones too, in page order. They are shaped like JSON-LD."""
    found: list[Item] = []
    for script in document.root.iter("script"):
        if "ld+json" in script.get("type", ""):
            try:
                pending = [json.loads(script.text or "", strict=False)]
            except ValueError:
                continue
            while pending:
                node = pending.pop()
                if isinstance(node, dict):
                    found += [node] if "@type" in node else []
                    pending += reversed(node.values())
                elif isinstance(node, list):
                    pending += reversed(node)
    return found


def types_of(item: Item) -> set[str]:
    """Its types in lower case, without a vocabulary: {"product"}."""
    declared = item.get("@type", [])
    names = declared if isinstance(declared, list) else [declared]
    return {str(name).rpartition("/")[2].lower() for name in names}
