"""Say what is wrong with settings: the key, the cause and the mend."""

import re
from difflib import get_close_matches
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

_SHOWN = 10
# People type a secret where its variable's name belongs, and URLs carry tokens and passwords.
_SECRET_KEY = re.compile(r"_env$|^broker$|password|secret|token|api_?key|^user(name)?$")
_SECRET_VALUE = re.compile(r"://|@")
_PATTERN_MENDS = {
    "_env": "give the name of an environment variable, such as HOOK_URL, and not its value",
    "currency": 'give a currency as three letters, such as "EUR"',
    "[key]": 'give a currency as three letters, such as "EUR"',
    "languages": 'give a language in two or three small letters, such as "de"',
    "bootstrap": "give an http(s) URL",
}
_REWORDED = {
    "Value error, ": "",
    "Input should be": "give",
    "String should have": "give",
    "Tuple should have": "give",
    "a valid tuple": "a list, in [ ], or tables headed [[ ]]",
    "a valid dictionary": 'a table, such as { price = "span.price" }',
    "a valid string": "text, in quotes",
    "a valid boolean": "true or false",
    "a valid integer": "a whole number",
    "a valid number": "a number",
    "give greater": "give a number greater",
    "give less": "give a number less",
    " after validation": "",
}


def explain(error: ValidationError, root: type[BaseModel]) -> list[str]:
    details = error.errors()
    # A list whose only member is wrong is also reported as too short, which would mislead.
    causes = [detail for detail in details if detail["type"] != "too_short"] or details
    return [_explain(dict(detail), root) for detail in causes[:_SHOWN]]


def _explain(detail: dict[str, Any], root: type[BaseModel]) -> str:
    key, sections = _locate(detail["loc"], root)
    last = next((part for part in reversed(detail["loc"]) if isinstance(part, str)), "")
    match detail["type"]:
        case "extra_forbidden" if _SECRET_KEY.search(last) and key.startswith("store."):
            return f"{key} is no setting. Secrets go in the environment: see docs/settings.md."
        case "extra_forbidden":
            return f"{key} is no setting. {_suggest(last, sections, root)}"
        case "missing":
            return f"{key} is missing. Add it."
        case "union_tag_not_found":
            return f"{key}.type is missing. Add it."
        case "union_tag_invalid":
            return f"{key}.type is unknown: give one of {detail['ctx']['expected_tags']}."
    cause, given = _cause(detail, key, last), detail["input"]
    secret = _SECRET_KEY.search(last) or _SECRET_VALUE.search(str(given))
    if isinstance(given, dict | list) or secret:
        return f"{key}: {cause}." if key else f"{cause}."
    return f"{key} cannot be {str(given)[:80]!r}: {cause}."


def _cause(detail: dict[str, Any], key: str, last: str) -> str:
    if detail["type"] in ("model_type", "model_attributes_type"):
        return f"give a table, headed [{key}]" if key[-1] != "]" else "give a table"
    cause: str = re.split(", unable to |, got a ", detail["msg"])[0]
    if detail["type"] == "string_pattern_mismatch":
        return next((mend for end, mend in _PATTERN_MENDS.items() if last.endswith(end)), cause)
    for theirs, ours in _REWORDED.items():
        cause = cause.replace(theirs, ours)
    return cause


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
            key += f".{part}" if part != "[key]" else ""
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
