"""A blog's articles, taken into a store day by day."""

from leadscrawl.config.project import Config
from leadscrawl.records.facts import Capture
from leadscrawl.reports.filters import Filters
from leadscrawl.reports.options import Options
from leadscrawl.reports.scope import Scope
from tests.demo_pages import take_in

PRAISE = "My friends all love Velmora."
COMPLAINT = "Sadly my Velmora boots are awful and painful."
PLAIN = "Velmora has an office in Leeds."
RECALL = "Update: Velmora has recalled the dangerous boot after terrible injuries."
WATCHING = Config.model_validate({"keywords": ["Velmora"]})


def post(*paragraphs, slug="walk", site="blog.example", title="A wet walk", date="2026-03-09"):
    """Posts with one slug tell the same story, on whichever site."""
    filler = [
        f"<p>On day {n} the {slug} went past {slug}{n} moor to {slug}{n} mine, and came down by "
        f"{slug}{n} beck to the inn at {slug}{n} bridge.</p>"
        for n in range(8)
    ]
    body = "".join([*(f"<p>{text}</p>" for text in paragraphs), *filler])
    return html(
        f"https://{site}/2026/03/{slug}",
        f"<title>{title}</title><article><h1>{title}</h1><time datetime={date}>{date}</time>"
        f"{body}</article>",
    )


def html(url, markup, status=200):
    body = f"<!doctype html><html lang=en>{markup}</html>".encode()
    headers = {"content-type": "text/html; charset=utf-8"}
    return Capture(url=url, status=status, headers=headers, body=body)


def crawl(store, day, *pages, config=WATCHING):
    return take_in(store, pages, day, config)


def ask(store, report, *names, config=WATCHING, **filters):
    """Some columns of a report's rows."""
    rows = report(Scope(store, Filters(**filters), config), Options())
    return [tuple(row[name] for name in names) if len(names) > 1 else row[names[0]] for row in rows]
