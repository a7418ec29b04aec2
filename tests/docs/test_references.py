"""The references stay complete, and the docs point only at what exists."""

import re
from pathlib import Path

import pytest
import typer

from leadscrawl.cli.main import app
from leadscrawl.records import TABLES
from leadscrawl.records.base import columns
from leadscrawl.records.mentions import Mention
from leadscrawl.records.offers import Change
from leadscrawl.records.readings import Derived, Link, Offer, Page

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def doc(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def quoted(text):
    return set(re.findall(r"`([^`]+)`", text))


def commands(group=None, words=()):
    group = group or typer.main.get_command(app)
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*words, name))
        else:
            options = {p.opts[0] for p in command.params if p.opts[0].startswith("--")}
            yield " ".join((*words, name)), options


def test_each_command_has_a_row_with_its_options():
    lines = doc("commands").splitlines()
    prose = " ".join(line for line in lines if not line.startswith("|"))
    shared = {text.split()[0] for text in quoted(prose)}
    rows = {
        found[1].strip(): quoted(found[2])
        for line in lines
        if (found := re.match(r"\| `([a-z][a-z -]*)[^`]*` \|([^|]*)\|", line))
    }
    real = dict(commands())
    assert rows.keys() == real.keys()
    for name, options in real.items():
        assert options - shared <= rows[name] <= options, name


@pytest.mark.parametrize("kind", [Offer, Page, Mention, Change, Link])
def test_each_exported_field_is_described(kind):
    shared, *sections = doc("records").split("\n## ")
    (section,) = (text for text in sections if text.startswith(f"{kind.table}\n"))
    section += shared if issubclass(kind, Derived) else ""
    first_cells = " ".join(line.split("|")[1] for line in section.splitlines() if line[:1] == "|")
    assert quoted(first_cells) == set(columns(kind))


def test_each_table_is_described():
    described = quoted(doc("records")) | set(
        re.findall(r"^## (\w+)$", doc("records"), re.MULTILINE)
    )
    assert {kind.table for kind in TABLES} <= described


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_readme_lists_each_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_the_papers_lead_to_code_that_exists():
    paths = [path for path in quoted(doc("papers")) if "/" in path]
    assert len(paths) > 30
    assert [
        p for p in paths if not (ROOT / "leadscrawl" / p).exists() and not (ROOT / p).exists()
    ] == []
