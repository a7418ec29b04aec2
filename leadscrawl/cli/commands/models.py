"""`sites`, `models`, `retrain` and `pin`: what was learned, and how to change it."""

from typing import Annotated

import typer

from leadscrawl.cli.options import SiteArgument, StoreOption, opened
from leadscrawl.cli.terminal import note, print_json, print_table, say
from leadscrawl.errors import InputError

Sites = Annotated[list[str] | None, typer.Argument(help="Hosts or URLs.  [default: all]")]


def register(app: typer.Typer) -> None:
    for command in (sites, models, retrain, pin):
        app.command()(command)


def sites(names: Sites = None, store: StoreOption = None) -> None:
    """List the sites, or show what was learned about those named."""
    from leadscrawl.models.describing import describe
    from leadscrawl.models.versions import current_model, find_site
    from leadscrawl.records.facts import Run
    from leadscrawl.records.state import Site
    from leadscrawl.store.query import Is

    with opened(store) as (records, config):
        for site in [find_site(records, name) for name in names or []]:
            model = current_model(records, site.id)
            say(site.id)
            for line in describe(model) if model else ["no model yet: too few pages were read"]:
                say(f"  {line}")
            for field, selector in ((site.pins or {}) | config.pins(site.id)).items():
                say(f"  pinned {field}: {selector}")
        if names:
            return
        rows = []
        for site in records.scan(Site, order=["id"]):
            run = records.first(Run, [Is("site", site.id)], order=["-started_at"])
            last = (run.started_at, run.pages, run.products, run.articles) if run else (None,) * 4
            learned = (site.category, site.country, site.language, site.topic, site.model)
            rows.append((site.id, *learned, site.needs_browser or None, *last))
    headers = "site,category,country,language,topic,model,browser,last run,pages,products,articles"
    print_table(headers.split(","), rows)


def models(
    site: SiteArgument,
    show: Annotated[int | None, typer.Option(metavar="V", help="Print a model as JSON.")] = None,
    compare: Annotated[
        tuple[int, int] | None,
        typer.Option(metavar="V V", help="Show how two models and their readings differ."),
    ] = None,
    rollback: Annotated[
        int | None,
        typer.Option(metavar="V", help="Use this model until 'retrain --force' learns another."),
    ] = None,
    store: StoreOption = None,
) -> None:
    """List, show, compare or roll back a site's models."""
    from leadscrawl.ingest.model_changes import compare_models, roll_back
    from leadscrawl.models.versions import find_site, model_version
    from leadscrawl.records.state import ModelVersion
    from leadscrawl.store.query import Is

    if sum(option is not None for option in (show, compare, rollback)) > 1:
        raise InputError("Give only one of --show, --compare and --rollback.")
    with opened(store) as (records, config):
        name = find_site(records, site).id
        if show is not None:
            print_json(model_version(records, name, show).model, indent=2)
            return
        if compare:
            say("\n".join(compare_models(records, config, name, *compare)))
            return
        if rollback is not None:
            note(f"Read {roll_back(records, config, name, rollback)} stored pages again.")
        in_use = find_site(records, name).model
        print_table(
            ["model", "learned", "status", "pages", "why"],
            [
                (
                    m.version,
                    m.learned_at,
                    "in use" if m.version == in_use else m.status,
                    m.pages,
                    m.reason,
                )
                for m in records.scan(ModelVersion, [Is("site", name)], order=["version"])
            ],
        )


def retrain(
    names: Sites = None,
    force: Annotated[bool, typer.Option("--force", help="Also those that are not due.")] = False,
    store: StoreOption = None,
) -> None:
    """Relearn, from stored pages, the sites whose model is old or has drifted."""
    from leadscrawl.ingest.retraining import retrain_due

    with opened(store) as (records, config):
        results = retrain_due(records, config, names or (), force=force)
    print_table(
        ["site", "outcome", "pages read again"], [(r.site, r.outcome, r.replayed) for r in results]
    )


def pin(
    site: SiteArgument,
    field: Annotated[str, typer.Argument(help="Such as price, name, title or body.")],
    selector: Annotated[str | None, typer.Argument(help="CSS or XPath.")] = None,
    remove: Annotated[bool, typer.Option("--remove", help="Take the pin away.")] = False,
    store: StoreOption = None,
) -> None:
    """Override one field of a site with a selector, also in its stored history."""
    from leadscrawl.ingest.model_changes import set_pin

    if remove == (selector is not None):
        raise InputError("Give either a selector or --remove.")
    with opened(store) as (records, config):
        note(f"Read {set_pin(records, config, site, field, selector)} stored pages again.")
