"""JSON as pages really publish it: escaped, commented, repeated or slightly broken."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

MAX_VALUES = 200  # in one script
MAX_STRING_DEPTH = 3  # JSON in a string, in JSON in a string

_CONTEXT = re.compile(r'\{\s*(?:"@type"\s*:\s*"\w+"\s*,\s*)?"@context"\s*:')
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_DECODER = json.JSONDecoder(strict=False)
_OPENING = re.compile(r"[{\[]")
_WRAPPING = re.compile(r"<!\[CDATA\[|\]\]>|<!--|-->")
# A double quote ends a string only before punctuation: inch marks are often left unescaped.
_TOKEN = re.compile(
    r"""(?P<double>"(?:[^"\\]++|\\.|"(?!\s*+(?:[:}\]]|,\s*+(?:["'{}\[\]/\d]|[\w$]++\s*+:)|//|/\*|$)"""
    r"""|[ \t\r]*+\n\s*+"))*+"?)"""
    r"""|(?P<single>'(?:[^'\\]++|\\.)*+'?)"""
    r"|(?P<comment>//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?)"
    r"""|(?P<mark>[{}\[\]:,])|(?P<word>[^\s"'{}\[\]:,]++)""",
    re.DOTALL,
)
_ESCAPE = re.compile(r'\\(u[0-9a-fA-F]{4}|["\\/bfnrt])|\\x([0-9a-fA-F]{2})|\\(.?)|"', re.DOTALL)
_HTML_ESCAPED = re.compile(r"\{\s*&(?:quot|#0?34|#x22);")
_STRING_ESCAPED = re.compile(r'\{(?:\s|\\[nrt])*\\"')
_BACKSLASHED = re.compile(r'\\(["\\])|\\[nrt]')
_SURROGATE_START = re.compile(r"\\u[dD]")
_SURROGATES = re.compile(r"(\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w)|\\ud[89a-f]\w\w", re.IGNORECASE)
_LITERAL = re.compile(r"-?(?:0|[1-9]\d{0,30})(?:\.\d+)?|true|false|null")
_CLOSING = {"{": "}", "[": "]"}


def json_values(source: str) -> list[Any]:
    """The objects and arrays that stand one after another in a script."""
    source = _unescaped(_WRAPPING.sub("", source) if ">" in source or "<!" in source else source)
    found: list[Any] = []
    position = 0
    while len(found) < MAX_VALUES and (opening := _OPENING.search(source, position)):
        value, position = json_at(source, opening.start())
        found.append(value)
    return [value for value in found if value is not None]


def carried_json_ld(source: str, depth: int = 0) -> Iterator[dict[str, Any]]:
    """The JSON-LD objects in a script's data, also inside strings, as Next.js sends them."""
    end = 0
    for context in islice(_CONTEXT.finditer(source), MAX_VALUES):
        if context.start() >= end:
            with suppress(ValueError, RecursionError):  # code, with variables for its values
                _DECODER.raw_decode(source, context.start())
                value, end = json_at(source, context.start())
                yield value
    if depth < MAX_STRING_DEPTH and "@context\\" in source:
        strings = (json_at(f"[{literal}]", 0)[0] for literal in _STRING.findall(source))
        # Joined, since a stream cuts its text anywhere.
        yield from carried_json_ld("".join(str(s[0]) for s in strings if s), depth + 1)


def json_at(source: str, start: int) -> tuple[Any, int]:
    """The JSON or JavaScript literal that opens at `start` (None if past mending), and its end."""
    try:
        value, end = _DECODER.raw_decode(source, start)
        if not _SURROGATE_START.search(source, start, end):
            return value, end
        literal = source[start:end]
    except (ValueError, RecursionError):
        literal, end = _mend(source, start)
    try:
        # Half of an emoji, left by cutting a text short, is no character and cannot be stored.
        return _DECODER.decode(_SURROGATES.sub(lambda found: found[1] or "", literal)), end
    except (ValueError, RecursionError):
        return None, end


def _unescaped(source: str) -> str:
    """Templates escape JSON once too often, as HTML or as a string."""
    if _HTML_ESCAPED.search(source[:200]):
        return html.unescape(source)
    if _STRING_ESCAPED.search(source[:200]):
        return _BACKSLASHED.sub(lambda found: found[1] or " ", source)
    return source


def _mend(source: str, start: int) -> tuple[str, int]:
    """Write the tokens out again, with the commas, quotes and closing brackets that JSON wants."""
    out: list[str] = []
    unclosed: list[str] = []
    for token in _TOKEN.finditer(source, start):
        raw, last = token[0], out[-1] if out else "["
        if token.lastgroup == "comment":
            continue
        if raw in ",}]":
            out += ["null"] if last == ":" else []
            out += [unclosed.pop()] if raw != "," and unclosed else []
            if not unclosed:
                return "".join(out), token.end()
        elif raw == ":":
            out.append(raw)
        else:
            out += [] if last in ("{", "[", ":") else [","]
            unclosed += [_CLOSING[raw]] if raw in _CLOSING else []
            out.append(raw if raw in _CLOSING else _scalar(raw, token.lastgroup))
    return "".join(out + unclosed[::-1]), len(source)


def _scalar(raw: str, kind: str | None) -> str:
    if kind == "word":
        return raw if _LITERAL.fullmatch(raw) else json.dumps(raw)
    return '"' + _ESCAPE.sub(_json_escape, raw[1:].removesuffix(raw[0])) + '"'


def _json_escape(found: re.Match[str]) -> str:
    if found[1]:
        return found[0]
    if found[2]:
        return f"\\u00{found[2]}"
    return '\\"' if found[3] is None else found[3]
