"""What a record holds in a field that did not exist when it was stored."""

from dataclasses import MISSING, fields
from typing import Any

from leadscrawl.records.base import Record, per_table


@per_table
def defaults(kind: type[Record]) -> dict[str, Any]:
    """The defaults other than None, by field. The lists among them are shared: copy before use."""
    found = {
        field.name: field.default if field.default_factory is MISSING else field.default_factory()
        for field in fields(kind)
    }
    return {name: value for name, value in found.items() if value not in (MISSING, None)}
