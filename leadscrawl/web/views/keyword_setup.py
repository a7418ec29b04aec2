"""Watch keywords, and stop watching them."""

from leadscrawl.config.analysis import MAX_KEYWORDS, Keyword
from leadscrawl.decisions.keywords import unwatch, watch, watched
from leadscrawl.errors import InputError, LimitError
from leadscrawl.ingest.mention_decisions import follow_keywords
from leadscrawl.records.mentions import Mention
from leadscrawl.records.readings import Page
from leadscrawl.reports.result import Columns
from leadscrawl.store.query import COUNT, Row
from leadscrawl.web.controls import Button, Done, Field, Posted, validated
from leadscrawl.web.panels import EmptyState, Form, Table, View, ViewLink, rows_source
from leadscrawl.web.view_request import ViewRequest
from leadscrawl.web.views.site_setup import PROJECT_FILE

_COLUMNS: Columns = {
    **dict.fromkeys(("keyword", "set_by"), "keyword"),
    **dict.fromkeys(("aliases", "exclude"), "keywords"),
    "mentions": "integer",
}


def keyword_list(ask: ViewRequest) -> View:
    """A form for another keyword, above the watched ones."""
    form = Form(
        id="add",
        title="Watch a keyword",
        about="Your brand, and its rivals. Their products are sought first, and what is written "
        "about them is kept. Commas part several.",
        fields=[
            Field("keywords", "Keywords", placeholder="Velmora"),
            Field("aliases", "Other spellings", hint="Optional, and for one keyword."),
            Field("exclude", "Not near these words", hint="Optional. They show another meaning."),
        ],
        submits=[Button("Watch", "add-keywords", look="primary")],
    )
    counts = ask.store.aggregate(Mention, ask.scope.where(Mention), ["keyword"], COUNT)
    mentions = {row["keyword"]: row["count"] for row in counts}
    fixed = {keyword.name for keyword in ask.config.keywords}
    rows = [
        {
            "keyword": name,
            "set_by": PROJECT_FILE if name in fixed else None,
            "aliases": list(keyword.aliases),
            "exclude": list(keyword.exclude),
            "mentions": mentions.get(name, 0),
        }
        for name, keyword in ask.whole.watched.items()
    ]
    rereading = ask.work.rereader.is_running
    table = Table(
        id="keywords",
        title="Watched keywords",
        about="The stored pages are being read again for them." if rereading else "",
        source=rows_source(_COLUMNS, rows, "keyword"),
        columns="keyword aliases exclude mentions set_by",
        size=50,
        row_buttons=_buttons,
        is_live=rereading,
        empty=EmptyState("No keyword yet", "Prices are followed without one, too."),
    )
    failure = ask.work.rereader.failure
    return View(
        title="Set up",
        panels=[form, table],
        warnings=[ViewLink(f"The stored pages were not read again. {failure}", "")] * bool(failure),
        onward=ViewLink("Next: catalogue", "/setup/catalogue"),
    )


def add_keywords(ask: ViewRequest, posted: Posted) -> Done:
    """Watches them, and has their past mentions found in the stored pages."""
    lists = {name: posted.several(name) for name in ("aliases", "exclude")}
    keywords = [validated(Keyword, {"name": name, **lists}) for name in posted.several("keywords")]
    names = [keyword.name for keyword in keywords]
    if not names:
        raise InputError("Type a keyword, such as your brand's name.")
    if lists["aliases"] and len(names) > 1:
        raise InputError("Other spellings belong to one keyword. Add the keywords one at a time.")
    if len({*names, *ask.whole.watched}) > MAX_KEYWORDS:
        raise LimitError(f"At most {MAX_KEYWORDS:,} keywords can be watched. Remove some.")
    _refuse_those_of_the_project(ask, names)
    watch(ask.store, keywords if any(lists.values()) else names)
    _follow(ask)
    return Done(f"Watching {', '.join(names)}.")


def remove_keyword(ask: ViewRequest, posted: Posted) -> Done:
    """Stops watching one. Its mentions are set aside, and come back if it is added again."""
    name = posted.one("keyword")
    _refuse_those_of_the_project(ask, [name])
    unwatch(ask.store, name)
    _follow(ask)
    return Done(f"No longer watching {name}. Adding it again brings its mentions back.")


def _buttons(row: Row) -> list[Button]:
    remove = Button("Remove", "remove-keyword", {"keyword": row["keyword"]}, "quiet")
    return [] if row["set_by"] else [remove]


def _refuse_those_of_the_project(ask: ViewRequest, names: list[str]) -> None:
    for keyword in ask.config.keywords:
        if keyword.name in names:
            raise InputError(f"'{keyword.name}' is set by the project file. Change it there.")


def _follow(ask: ViewRequest) -> None:
    follow_keywords(ask.store, {keyword.name for keyword in watched(ask.store, ask.config)})
    if ask.store.first(Page):
        ask.work.rereader.wake()
