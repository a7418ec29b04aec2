"""docs/settings.md has every setting with its true default, and every variable."""

import re
import tomllib
from pathlib import Path
from typing import get_args

from pydantic import BaseModel

from leadscrawl.config.project import Config

ROOT = Path(__file__).parents[2]
TEXT = (ROOT / "docs/settings.md").read_text(encoding="utf-8")
SCRAPY_SETTINGS = {"LEADSCRAWL_ITEMS", "LEADSCRAWL_SUMMARY", "LEADSCRAWL_ITEM_PROCESSOR"}


def documented():
    """By table, each setting's second column."""
    tables = {}
    for section in TEXT.split("\n## ")[1:-1]:
        name = section.split("\n")[0].strip("`[]").replace("Top of the file", "")
        tables[name] = dict(re.findall(r"(?m)^\| `(\w+)` \|([^|]*)\|", section))
    return tables


def sections(annotation):
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [annotation]
    return [section for argument in get_args(annotation) for section in sections(argument)]


def keys(section, table=""):
    for name, field in section.model_fields.items():
        key = f"{table}.{name}".lstrip(".")
        for inner in sections(field.annotation):
            yield from keys(inner, key)
        if not sections(field.annotation) or key in ("sites", "keywords"):
            yield table, name


def test_the_settings_are_exactly_those_of_the_project_file():
    tables = documented()
    tables["sites"] |= tables["crawl"] | dict.fromkeys(["every", "feed_every", "hours", "timezone"])
    # tests/alerts/test_rules.py checks that docs/alerts.md has the rest.
    real = {key for key in keys(Config) if not key[0].startswith("alerts.")}
    assert {(table, name) for table in tables for name in tables[table]} == real


def test_the_defaults_are_true():
    for table, rows in documented().items():
        if isinstance(defaults := getattr(Config(), table, None), BaseModel):
            stated = "\n".join(
                f"{n} = {text.strip('` ')}" for n, text in rows.items() if "`" in text
            )
            given = tomllib.loads(stated)
            assert type(defaults)(**given).model_dump() == defaults.model_dump()
            assert [n for n in rows if n not in given and getattr(defaults, n)] == []


def test_the_variables_are_exactly_those_in_the_source():
    source = "".join(path.read_text("utf-8") for path in (ROOT / "leadscrawl").rglob("*.py"))
    used = set(re.findall(r"LEADSCRAWL_[A-Z_]+", source)) - SCRAPY_SETTINGS
    assert set(re.findall(r"(?m)^\| `(LEADSCRAWL_\w+)`", TEXT)) == used
