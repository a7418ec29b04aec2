"""The closing summary of a crawl, and its exit code."""

from collections.abc import Sequence

from leadscrawl.cli.terminal import note
from leadscrawl.errors import LeadscrawlError
from leadscrawl.ingest.runs import FILLED_FIELDS
from leadscrawl.records.facts import Run
from leadscrawl.scheduling.runner import CrawlResult

INTERRUPTED = 130  # as shells report an end by Ctrl-C
_PROBLEMS_SHOWN = 5


def print_summary(result: CrawlResult) -> None:
    """Say on standard error what the crawl read, or why it failed."""
    run = result.run
    if run and (run.pages or not result.error):
        note(f"{result.site}: {_counts(run)}")
        if run.products:
            rates = (f"{name} {getattr(run, f'{name}_rate') or 0:.0%}" for name in FILLED_FIELDS)
            note(f"  filled: {', '.join(rates)}")
        if reach := result.reach:
            found, absent, unreached = map(len, (reach.found, reach.absent, reach.unreached))
            note(f"  your catalogue: {found} found, {absent} not there, {unreached} not reached")
        for problem, times in list(result.problems.items())[:_PROBLEMS_SHOWN]:
            note(f"  {_many(times, 'page')}: {problem}")
        if run.outcome == "cut_short" and run.reached_goal:
            note(f"  your products were all reached, but not the whole shop: {run.reason}")
        elif run.outcome == "cut_short":
            note(f"  cut short: {run.reason}")
    if isinstance(result.error, LeadscrawlError):
        note(f"leadscrawl: {result.error}")
    elif result.error:
        note(f"leadscrawl: {result.site} failed: {type(result.error).__name__}: {result.error}")
    elif result.interrupted:
        note("Stopped. The same command resumes it.")


def exit_code(results: Sequence[CrawlResult]) -> int:
    """130 if a crawl was interrupted, else 1 if one failed, else 0."""
    if any(result.interrupted for result in results):
        return INTERRUPTED
    return int(any(result.error for result in results))


def _counts(run: Run) -> str:
    counts = [_many(run.pages, "page"), _many(run.products, "product")]
    counts += [_many(run.articles, "article")] * bool(run.articles)
    counts += [f"{run.blocked} blocked"] * bool(run.blocked)
    counts += [f"{run.gone} gone"] * bool(run.gone)
    return ", ".join([*counts, _many(run.errors, "error")])


def _many(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
