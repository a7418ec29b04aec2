"""A learned template, and what it finds in a page."""

from dataclasses import dataclass
from typing import Any, Literal, Self

from pydantic import SerializerFunctionWrapHandler, model_serializer, model_validator

from leadscrawl.html.document import Document, Text
from leadscrawl.records.learned import Learned

# "fixed" is the same on every page and is skipped. "price" and "prose" are read whole.
Form = Literal["element", "text", "fixed", "price", "prose"]
Method = Literal["geometry", "structure"]


class _Sparse(Learned):
    """Stored without its defaults, which would be most of a template's JSON."""

    @model_serializer(mode="wrap")
    def _without_defaults(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        declared = type(self).model_fields
        return {k: v for k, v in serialize(self).items() if getattr(self, k) != declared[k].default}


class FieldLabel(_Sparse):
    """An invariant that names a variant, and how the two were associated."""

    text: str
    node: int  # where it stands: the variant's own node if they share a text
    method: Method
    continued: bool = False  # the label is that of an earlier value in the same row


class VariantField(_Sparse):
    """A place in a template whose value differs from page to page."""

    id: str  # nodes that stand in for each other share one
    labels: tuple[FieldLabel, ...] = ()  # a page shows one of them
    inner_labels: tuple[str, ...] = ()  # of the values that share its text
    example: str = ""


class Node(_Sparse):
    """One element or text of the merged tree of a template's pages."""

    parent: int = -1  # in `Template.nodes`
    tag: str
    mark: str = ""  # what tells it from siblings of the same tag
    spares: tuple[str, ...] = ()  # other marks that came with it on every page
    rank: int = 0  # of a child's marks, the one of the lowest rank counts
    after: str | None = None  # the anchor from which `place` is counted, if not from the start
    follows_labels: bool = False  # labels count as anchors for it, optional ones too
    place: int = 0  # among siblings of the same tag and mark
    repeated: bool = False  # it stands for this place and all later ones
    anchor: Literal["steady", "label"] | None = None  # a steady node is on every page, once
    share: float = 1  # of the pages that have it
    form: Form = "element"
    label_styles: tuple[
        tuple[str, str], ...
    ] = ()  # children that start with a label, even a new one
    quiet_size: int = 0  # with so many texts it holds only invariants, and is skipped
    invariants: tuple[str, ...] = ()
    variant: VariantField | None = None


class Template(Learned):
    """The merged tree of a site's pages that are built alike: RoadRunner's wrapper."""

    id: str
    pages: int  # how many it was learned from
    labelled_by: Method = "structure"
    landmarks: tuple[str, ...] = ()  # classes and texts that the site's other templates lack
    nodes: tuple[Node, ...] = ()  # in the page's order, so a parent before its children

    @model_validator(mode="after")
    def _is_a_tree(self) -> Self:
        for index, node in enumerate(self.nodes):
            if not (0 <= node.parent < index if index else node.parent == -1):
                raise ValueError(f"node {index} must come after its parent")
        return self


@dataclass(slots=True)
class Field:
    """One value of a variant. The members of a list share an id."""

    id: str
    label: str | None  # as the page has it
    name: str | None  # the label's common name, such as "gtin"
    value: str
    texts: list[Text]  # the text nodes that it was read from
    in_list: bool = False  # part of a repeated record, such as a related product
    label_text: Text | None = None  # the text node of its label, if that is another


@dataclass(slots=True)
class Match:
    """A template laid over one page, with the fields that it read there."""

    template: Template
    fit: float  # from 0 to 1
    fields: list[Field]


@dataclass(slots=True)
class Sample:
    """A page to learn from, with the template that fits it, if one does."""

    document: Document
    match: Match | None
