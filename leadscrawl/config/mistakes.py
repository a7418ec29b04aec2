"""Say what is wrong with settings: the key, the cause and the mend."""

from difflib import get_close_matches
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

_SHOWN = 10
_MAY_HOLD_SECRETS = ("url", "broker")


def explain(error: ValidationError, root: type[BaseModel]) -> list[str]:
    details = error.errors()
    # A list whose only member is wrong is also reported as too short, which would mislead.
    causes = [detail for detail in details if detail["type"] != "too_short"] or details
    return [_explain(dict(detail), root) for detail in causes[:_SHOWN]]


def _explain(detail: dict[str, Any], root: type[BaseModel]) -> str:
    key, sections = _locate(detail["loc"], root)
    last = str(detail["loc"][-1]) if detail["loc"] else ""
    if detail["type"] == "extra_forbidden":
        return f"{key} is no setting. {_suggest(last, sections, root)}"
    if detail["type"] == "missing":
        return f"{key} is missing. Add it."
    cause = detail["msg"].removeprefix("Value error, ").replace("Input should be", "give")
    cause = cause.replace("a valid tuple", "a list, in [ ], or tables headed [[ ]]")
    if detail["type"] == "model_type":
        cause = f"give a table, headed [{key}]"
    given = detail["input"]
    secret = last in _MAY_HOLD_SECRETS and "://" in str(given)
    if isinstance(given, dict | list) or secret:
        return f"{key}: {cause}." if key else f"{cause}."
    return f"{key} cannot be {str(given)[:80]!r}: {cause}."


def _locate(
    path: tuple[str | int, ...], root: type[BaseModel]
) -> tuple[str, list[type[BaseModel]]]:
    """The key as a user would write it, and the sections that its last part could be in."""
    key, holders, inner = "", [root], [root]
    for part in path:
        tagged = [
            s for s in inner if (f := s.model_fields.get("type")) and part in get_args(f.annotation)
        ]
        if isinstance(part, int):
            key += f"[{part + 1}]"
        elif tagged:
            inner = tagged
        else:
            key += f".{part}"
            holders = inner
            fields = (s.model_fields[part] for s in holders if part in s.model_fields)
            inner = [section for field in fields for section in _sections(field.annotation)]
    return key.lstrip("."), holders


def _sections(annotation: Any) -> list[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [annotation]
    return [section for argument in get_args(annotation) for section in _sections(argument)]


def _suggest(name: str, sections: list[type[BaseModel]], root: type[BaseModel]) -> str:
    known = list(dict.fromkeys(key for section in sections for key in section.model_fields))
    if name in root.model_fields:
        return "Move it to the top of the file, above the first [table]."
    if close := get_close_matches(name.lower().replace("-", "_"), known, n=1, cutoff=0.7):
        return f"Did you mean {close[0]}?"
    for table, field in root.model_fields.items():
        if (
            field.annotation in _sections(field.annotation)
            and name in field.annotation.model_fields
        ):
            return f"Put it under [{table}]."
    return f"The settings there are: {', '.join(known)}."
