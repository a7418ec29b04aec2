"""`wrapper`: the grammar that was learned for a site, and what it reads from some pages."""

from typing import TYPE_CHECKING, Annotated

import typer

from leadscrawl.cli.options import SiteArgument, StoreOption, opened
from leadscrawl.cli.terminal import note, print_table, say
from leadscrawl.errors import InputError

if TYPE_CHECKING:
    from leadscrawl.records.readings import Page
    from leadscrawl.wrappers.model import Template

_CELL_CHARACTERS = 36
_PAGES_SCANNED = 10  # for each one shown, since the newest may be versions of one URL


def register(app: typer.Typer) -> None:
    app.command()(wrapper)


def wrapper(
    site: SiteArgument,
    template: Annotated[
        str | None, typer.Option(metavar="ID", help="The template to show.  [default: the largest]")
    ] = None,
    pages: Annotated[int, typer.Option(min=0, max=20, help="Pages in the sample table.")] = 3,
    everything: Annotated[
        bool, typer.Option("--everything", help="Also show the parts that hold no field.")
    ] = False,
    store: StoreOption = None,
) -> None:
    """Show a site's templates, the grammar of one, and its fields on a few pages."""
    from leadscrawl.extraction.field_roles import field_roles
    from leadscrawl.models.versions import current_model, find_site
    from leadscrawl.records.readings import Offer, Page
    from leadscrawl.store.query import Is
    from leadscrawl.wrappers.grammar import grammar_lines

    with opened(store) as (records, _):
        name = find_site(records, site).id
        model = current_model(records, name)
        if model is None or not model.templates:
            raise InputError(
                f"No template of {name} has been learned: that takes several pages that are "
                f"alike. 'leadscrawl crawl {site}' fetches more."
            )
        by_id = {known.id: known for known in model.templates}
        if (chosen := by_id.get(template or model.templates[0].id)) is None:
            raise InputError(f"{name} has no template {template}. It has {', '.join(by_id)}.")
        where = [Is("site", name), Is("template", chosen.id)]
        newest = records.scan(
            Page, where, order=["-fetched_at"], limit=_PAGES_SCANNED * max(pages, 1)
        )
        by_url = {page.url: page for page in reversed(list(newest))}
        offers = {
            url: offer
            for url, page in by_url.items()
            for offer in records.scan(Offer, [Is("site", name), Is("fetched_at", page.fetched_at)])
            if offer.main and offer.snapshot == page.snapshot
        }
    roles = field_roles((page, offers.get(url)) for url, page in by_url.items())
    print_table(
        ["template", "pages", "fields", "labelled", "labelled by"], map(_summary, model.templates)
    )
    say(f"\nGrammar of {chosen.id}:\n")
    for line in grammar_lines(chosen, everything=everything):
        say(line)
    if sample := list(reversed(by_url.values()))[:pages]:
        say()
        _print_sample(chosen, sample, roles)
    if len(by_id) > 1 and template is None:
        note("\n--template ID shows another template.")


def _summary(template: "Template") -> tuple[object, ...]:
    variants = [node.variant for node in template.nodes if node.variant]
    labelled = {variant.id for variant in variants if variant.labels}
    fields = {variant.id for variant in variants}
    return template.id, template.pages, len(fields), len(labelled), template.labelled_by


def _print_sample(template: "Template", sample: "list[Page]", roles: dict[str, str]) -> None:
    """The paper's figure 2, turned on its side, since a template has many fields."""
    variants = [node.variant for node in template.nodes if node.variant]
    methods = {v.id: v.labels[0].method for v in variants if v.labels}
    rows: dict[str, list[list[str]]] = {variant.id: [[] for _ in sample] for variant in variants}
    labels: dict[str, str] = {}
    for column, page in enumerate(sample):
        say(f"page {column + 1}: {page.url}")
        for field in page.fields or ():
            rows.setdefault(field["id"], [[] for _ in sample])[column].append(field["value"])
            if field["label"]:
                labels.setdefault(field["id"], field["label"])
    say()
    print_table(
        ["field", "holds", "label", "by", *(f"page {number + 1}" for number in range(len(sample)))],
        [
            (
                f"${field}",
                roles.get(field),
                labels.get(field),
                methods.get(field),
                *map(_cell, values),
            )
            for field, values in rows.items()
            if any(values)
        ],
    )


def _cell(values: list[str]) -> str:
    from leadscrawl.wrappers.grammar import shorten

    more = f" (+{len(values) - 1})" if len(values) > 1 else ""
    return shorten(values[0], _CELL_CHARACTERS - len(more)) + more if values else ""
