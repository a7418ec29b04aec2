"""Add sites, and say when each is crawled."""

import re
from collections.abc import Mapping
from datetime import timedelta
from ipaddress import ip_address
from urllib.parse import urlsplit

from leadscrawl.config.site_list import MAX_SITES
from leadscrawl.config.sites import SiteSettings
from leadscrawl.decisions import paused
from leadscrawl.decisions.added import add_settings, added_in_force, remove_setting
from leadscrawl.errors import InputError, LimitError
from leadscrawl.ingest.site_deletion import delete_site
from leadscrawl.reports.result import Columns
from leadscrawl.scheduling.job import claim_name
from leadscrawl.store.leases import held_leases
from leadscrawl.store.query import Row
from leadscrawl.urls import site_name, start_url
from leadscrawl.web import wording
from leadscrawl.web.controls import Button, Done, Field, Posted, validated
from leadscrawl.web.panels import (
    EmptyState,
    Facts,
    Form,
    KeyFigure,
    Panel,
    Table,
    View,
    ViewLink,
    result_source,
    rows_source,
)
from leadscrawl.web.view_request import NotFoundError, ViewRequest, link

PATH = "/setup/sites"
PROJECT_FILE, DASHBOARD, COMMAND_LINE = "The project file", "This dashboard", "The command line"

_INTERVALS = [timedelta(minutes=10), *(timedelta(hours=hours) for hours in (1, 6, 24, 72, 168))]
_OWN_SETTINGS = ("every", "hours", "timezone", "max_pages")  # all that the browser may set
_COLUMNS: Columns = dict.fromkeys(("site", "status", "every", "set_by"), "keyword")


def site_list(ask: ViewRequest) -> View:
    """A form for more sites, above all that the project knows."""
    form = Form(
        id="add",
        title="Add shops, news sites and blogs",
        about="An address is enough. leadscrawl learns by itself how each site is laid out.",
        fields=[
            Field("sites", "Addresses", kind="lines", placeholder="shop.example\nnews.example"),
            _interval(ask.config.schedule.every),
        ],
        submits=[Button("Add these sites", "add-sites", look="primary")],
    )
    origins, inactive = site_origins(ask), paused.inactive_sites(ask.store, ask.config)
    table = Table(
        id="sites",
        title="Your sites",
        source=rows_source(
            _COLUMNS,
            [_row(ask, name, origin, inactive.get(name)) for name, origin in origins.items()],
            "site",
        ),
        columns="site status every set_by",
        row_buttons=_buttons,
        size=50,
        row_link=lambda row: link(PATH, row["site"]),
        empty=EmptyState("No site yet", "Start with the shops that sell your products."),
    )
    return View(
        title="Set up",
        about="Name your sites, your brand and your products. Then start the crawl.",
        panels=[form, table, *_suggested(ask)],
        onward=ViewLink("Next: keywords", "/setup/keywords") if origins else None,
    )


def site_settings(ask: ViewRequest, name: str) -> View:
    """One site's schedule. What the project file sets is shown, and cannot be changed."""
    origin = site_origins(ask).get(name)
    if origin is None:
        raise NotFoundError(f"The project has no site {name}. Choose one under Set up.")
    timing, most = ask.config.timing(name), ask.config.crawl_settings(name).max_pages
    panels: list[Panel] = []
    if origin == PROJECT_FILE:
        figures = [
            KeyFigure("Crawled", wording.interval(timing.every)),
            KeyFigure("Hours", f"{timing.hours} ({timing.timezone})" if timing.hours else "Any"),
            KeyFigure("Pages at most", most),
        ]
        about = "The project file sets this. Change it there."
        panels.append(Facts(id="schedule", title="Schedule", about=about, figures=figures))
    else:
        fields = [
            _interval(timing.every),
            Field("hours", "Only in these hours", timing.hours or "", placeholder="22-6"),
            Field("timezone", "Time zone", timing.timezone, placeholder="Europe/Berlin"),
            Field("max_pages", "Pages at most, in each crawl", str(most)),
        ]
        save = Button("Save the schedule", "schedule-site", {"site": name}, "primary")
        panels.append(Form(id="schedule", title="Schedule", fields=fields, submits=[save]))
    panels.append(
        Form(
            id="remove",
            title="Remove it",
            about="It is no longer crawled or compared. Its history stays, unless you delete it.",
            fields=[Field("with_data", "Also delete its pages and history, for good", kind="tick")],
            submits=[Button("Remove this site", "remove-site", {"site": name}, "danger")],
        )
    )
    return View(title=ask.label(name), panels=panels, onward=ViewLink("All your sites", PATH))


def site_origins(ask: ViewRequest) -> dict[str, str]:
    """Where each site was named."""
    origins = dict.fromkeys(ask.sites, COMMAND_LINE)
    origins |= dict.fromkeys(ask.config.all_sites, PROJECT_FILE)
    added = added_in_force(ask.store, ask.config, "site")
    return origins | dict.fromkeys(added, DASHBOARD)


def add_sites(ask: ViewRequest, posted: Posted) -> Done:
    """Stores all the typed sites or, if one is wrong, none."""
    typed = re.split(r"[,;]*\s+|[,;](?=https?://|[\w-]+\.[\w.-]+(?:[,;\s]|$))", posted.one("sites"))
    addresses = [_address(ask, one.strip(",;")) for one in typed if one.strip(",;")]
    if not addresses:
        raise InputError("Type at least one address, such as shop.example.")
    known = ask.config.all_sites
    new = {site_name(url): url for url in reversed(addresses) if site_name(url) not in known}
    if len(new) + len(known) > MAX_SITES:
        raise LimitError(f"A project has at most {MAX_SITES:,} sites. Split them between two.")
    every = {"every": posted.one("every")} if posted.one("every") else {}
    add_settings(ask.store, "site", {name: _site(ask, url, every) for name, url in new.items()})
    inactive = paused.inactive_sites(ask.store, ask.config)
    back = {name for name in map(site_name, addresses) if inactive.get(name) == "removed"}
    for name in {*back, *new}:
        paused.resume(ask.store, name)
    ask.work.settings_changed()
    added = len({*back, *new})
    there = len({*map(site_name, addresses)}) - added
    rest = f" Already there, and left as it was: {there:,}." if there else ""
    return Done(f"Added {wording.counted(added, 'site')}.{rest}")


def schedule_site(ask: ViewRequest, posted: Posted) -> Done:
    """Stores a site's own settings, unless the project file has the site."""
    name = posted.one("site")
    origin = site_origins(ask).get(name)
    if origin not in (DASHBOARD, COMMAND_LINE):
        raise InputError(f"The schedule of {name} can only be changed in the project file.")
    given: dict[str, object] = {key: posted.one(key) for key in _OWN_SETTINGS if posted.one(key)}
    if origin == DASHBOARD:
        old = ask.config.all_sites[name]
        site = validated(SiteSettings, given | {"url": old.url, "public_only": old.public_only})
    else:
        site = _site(ask, _address(ask, ask.sites[name].start_url), given)
    add_settings(ask.store, "site", {name: site})
    ask.work.settings_changed()
    return Done(f"{ask.label(name)} is crawled {wording.interval(site.every).lower()}.", PATH)


def pause_site(ask: ViewRequest, posted: Posted) -> Done:
    """Stops a site's crawls, and leaves its prices out of comparisons, until it is resumed."""
    paused.pause(ask.store, name := _known(ask, posted))
    ask.work.settings_changed()
    return Done(f"{ask.label(name)} is paused.", undo=Button("Undo", "resume-site", {"site": name}))


def resume_site(ask: ViewRequest, posted: Posted) -> Done:
    """Watches a paused or removed site again."""
    name = _known(ask, posted)
    if name in ask.config.all_sites and ask.config.all_sites[name].paused:
        raise InputError(f"The project file pauses {name}. Take 'paused' out there.")
    paused.resume(ask.store, name)
    if name in paused.inactive_sites(ask.store, ask.config):
        raise InputError(f"{name} is no longer among the project's sites. Add it again.")
    ask.work.settings_changed()
    return Done(f"{ask.label(name)} is watched again.")


def remove_site(ask: ViewRequest, posted: Posted) -> Done:
    """Stops watching a site, and with `with_data` deletes all that is stored of it."""
    name = _known(ask, posted)
    is_crawled = held_leases(ask.store, [name, claim_name(name)])
    if posted.one("with_data") and is_crawled:
        raise InputError(f"{name} is being crawled. Pause it, and delete it once that has stopped.")
    if posted.one("with_data"):
        delete_site(ask.store, name)
    else:
        paused.remove(ask.store, name)
    ask.work.settings_changed()
    if posted.one("with_data") or not (name in ask.sites or is_crawled):
        remove_setting(ask.store, "site", name)
        return Done(f"Removed {name}. Nothing of it is stored.", PATH)
    undo = Button("Undo", "resume-site", {"site": name})
    return Done(f"Removed {ask.label(name)}. Its history stays.", PATH, undo)


def _suggested(ask: ViewRequest) -> list[Table]:
    found = ask.report("suggestions", ask.whole)
    table = Table(
        id="suggested",
        title="More sites to watch",
        about="Articles that name your keywords link to them.",
        source=result_source(found),
        columns="site linking_sites articles keywords",
        size=5,
        row_buttons=lambda row: [Button("Add", "add-sites", {"sites": row["site"]}, "quiet")],
    )
    return [table] if found.total else []


def _known(ask: ViewRequest, posted: Posted) -> str:
    if (name := posted.one("site")) not in {*ask.sites, *ask.config.all_sites}:
        raise InputError(f"The project has no site {name}.")
    return name


def _row(ask: ViewRequest, name: str, origin: str, status: str | None) -> Row:
    every = wording.interval(ask.config.timing(name).every)
    every = "Not scheduled" if status or origin == COMMAND_LINE else every
    return {"site": name, "status": status, "every": every, "set_by": origin}


def _buttons(row: Row) -> list[Button]:
    label, action = ("Resume", "resume-site") if row["status"] else ("Pause", "pause-site")
    return [Button(label, action, {"site": row["site"]}, "quiet")]


def _interval(chosen: timedelta) -> Field:
    choices = {wording.span(span): wording.interval(span) for span in sorted({*_INTERVALS, chosen})}
    return Field("every", "How often", wording.span(chosen), choices=choices)


def _site(ask: ViewRequest, url: str, own: Mapping[str, object]) -> SiteSettings:
    return validated(SiteSettings, {**own, "url": url, "public_only": not ask.work.allow_private})


def _address(ask: ViewRequest, typed: str) -> str:
    """Refuses at once what is plainly private. The crawler checks what a name resolves to."""
    url = start_url(typed)
    host = (urlsplit(url).hostname or "").rstrip(".")
    try:
        is_private = not ip_address(host).is_global
    except ValueError:
        is_private = host.rpartition(".")[2] == "localhost"
        if "." not in host and not is_private:
            raise InputError(f"'{typed}' is no address. Give one such as shop.example.") from None
    if is_private and not ask.work.allow_private:
        raise InputError(
            f"{host} is a private address. The dashboard's owner can allow those by starting it "
            "with the option “--allow-private”."
        )
    return url if "@" in typed else typed  # a password is never stored
