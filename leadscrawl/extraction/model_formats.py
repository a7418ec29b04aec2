"""Read the models of earlier formats. A stored model is never rewritten; it is upgraded as read."""

from collections.abc import Callable
from copy import deepcopy
from typing import Any

FORMAT_VERSION = 2

ModelJson = dict[str, Any]


def _to_format_2(model: ModelJson) -> None:
    """Every part that format 2 adds has a default."""


# By the format that each gives. A step changes the JSON in place.
_STEPS: dict[int, Callable[[ModelJson], None]] = {2: _to_format_2}


def upgraded(model: object) -> object:
    """A model's JSON in the current format. Anything else comes back as it is, to be refused."""
    if not isinstance(model, dict) or model.get("format") not in range(1, FORMAT_VERSION):
        return model
    current = deepcopy(model)
    try:
        for version in range(int(model["format"]) + 1, FORMAT_VERSION + 1):
            _STEPS[version](current)
            current["format"] = version
    except (AttributeError, LookupError, TypeError):
        return model
    return current
