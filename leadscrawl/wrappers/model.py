"""A learned template, and what it finds in a page."""

from dataclasses import dataclass

from leadscrawl.html.document import Document, Text
from leadscrawl.records.learned import Learned


class Template(Learned):
    id: str
    pages: int  # how many it was learned from


@dataclass(slots=True)
class Field:
    """One value of a variant. The members of a list share an id."""

    id: str
    label: str | None  # as the page has it
    name: str | None  # the label's common name, such as "gtin"
    value: str
    texts: list[Text]  # the text nodes that it was read from
    in_list: bool = False  # part of a repeated record, such as a related product


@dataclass(slots=True)
class Match:
    template: Template
    fit: float  # from 0 to 1
    fields: list[Field]


@dataclass(slots=True)
class Sample:
    """A page to learn from, with the template that fits it, if one does."""

    document: Document
    match: Match | None
