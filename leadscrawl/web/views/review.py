"""One queue for all that waits for the user's word, and the list of what they have decided."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields, replace

from leadscrawl.reports.result import Columns
from leadscrawl.web.panels import EmptyState, Table, View, rows_source, switch
from leadscrawl.web.review import corrections, holds, matches, mentions
from leadscrawl.web.review.cases import Case, Decision
from leadscrawl.web.view_request import Source, ViewRequest

PATH = "/review"

_CASES: dict[str, Callable[[ViewRequest], Iterable[Case]]] = {
    "matches": matches.cases,
    "holds": holds.cases,
    "mentions": mentions.cases,
}
_DECISIONS: Sequence[Callable[[ViewRequest], Iterable[Decision]]] = (
    matches.decisions,
    holds.decisions,
    corrections.decisions,
    mentions.decisions,
)
_CASE_COLUMNS: Columns = {
    **dict.fromkeys((field.name for field in fields(Case)), "json"),
    **dict.fromkeys(("stake", "title", "site", "reason"), "keyword"),
    "time": "time",
}
_DECISION_COLUMNS: Columns = {
    "time": "time",
    **dict.fromkeys(("decision", "about", "site"), "keyword"),
    "undo": "json",
}


def queue(ask: ViewRequest) -> View:
    """The open cases, those with the most at stake first."""
    found = {kind: list(cases(ask)) for kind, cases in _CASES.items()}
    counts = Counter({kind: len(cases) for kind, cases in found.items()})
    kinds = {"all": f"All {counts.total():,}"}
    kinds |= {kind: f"{kind.capitalize()} {count:,}" for kind, count in counts.items()}
    chosen = ask.chosen("kind", kinds)
    shown = [case for kind, cases in found.items() if chosen in (kind, "all") for case in cases]
    table = Table(
        id="queue",
        title="Waiting for your word",
        about="J and K move, E opens the evidence, and U undoes. Each button shows its key."
        if ask.workspace
        else "This dashboard is read-only. Decide on the command line.",
        source=case_source(sorted(shown, key=lambda case: case.urgency)),
        columns="",
        layout="review",
        size=20,
        switches=[switch(ask, "kind", kinds)],
        empty=EmptyState("Nothing waits for you", "New cases come with each crawl.", icon="check"),
    )
    about = "What leadscrawl is unsure of, with the most at stake first."
    return View(title="Review", about=about, panels=[table])


def decided(ask: ViewRequest) -> View:
    """Every decision, the newest first, each with its button to undo it."""
    sites = ask.scope.filters.sites
    found = (decision for decisions in _DECISIONS for decision in decisions(ask))
    rows = [vars(decision) for decision in found if not sites or decision.site in sites]
    table = Table(
        id="decisions",
        title="Your decisions",
        about="Those made on the command line are here too.",
        source=rows_source(_DECISION_COLUMNS, rows, "-time"),
        columns="time decision about site",
        row_buttons=lambda row: [replace(row["undo"], key="")],
        empty=EmptyState("No decision yet"),
    )
    return View(title="Review", about="What you have said. It is kept for good.", panels=[table])


def case_source(cases: Iterable[Case]) -> Source:
    """Cases, in their order, for a table with the layout "review"."""
    return rows_source(_CASE_COLUMNS, [vars(case) for case in cases])
