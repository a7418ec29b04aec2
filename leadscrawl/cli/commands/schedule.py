"""`run` and `worker`: crawling by the project file every day."""

import signal
from contextlib import closing, suppress
from typing import Annotated

import typer

from leadscrawl.cli.commands.init import init
from leadscrawl.cli.options import StoreOption, opened
from leadscrawl.cli.terminal import note
from leadscrawl.errors import InputError


def register(app: typer.Typer) -> None:
    for command in (init, run, worker):
        app.command()(command)


def run(
    forever: Annotated[bool, typer.Option("--forever", help="Keep going, as a service.")] = False,
    fleet: Annotated[bool, typer.Option("--fleet", help="Let the workers crawl.")] = False,
    only: Annotated[
        str | None, typer.Option(metavar="SITE", help="Only crawl this site, if it is due.")
    ] = None,
    store: StoreOption = None,
) -> None:
    """Crawl the project's sites that are due, then retrain, rank, prune and alert."""
    from leadscrawl.config.project import project_path
    from leadscrawl.decisions.settings import settings_for
    from leadscrawl.scheduling.dispatch import Dispatcher
    from leadscrawl.scheduling.fleet import FleetCrew
    from leadscrawl.scheduling.workers import Jobs, LocalCrew

    if not settings_for(store=store).all_sites:
        raise InputError(f"{project_path()} names no site. Start one with: leadscrawl init SITE")
    if only and (forever or fleet):
        raise InputError("--only crawls one site here and now. Leave out --forever and --fleet.")
    if only:
        raise typer.Exit(_run_one(only, store))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with opened(store, create=True) as (records, config):
        jobs = Jobs(config.store.url, note)
        crew = FleetCrew(config) if fleet else LocalCrew(jobs, config.schedule.at_once)
        with closing(crew):
            dispatcher = Dispatcher(records, config, crew, note)
            if forever:
                with suppress(KeyboardInterrupt):  # the usual way for a service to end
                    dispatcher.run_forever()
                return
            attempts = dispatcher.run_once()
    failed = [attempt for attempt in attempts if attempt.error]
    note(f"Crawled {len(attempts)} of {len(config.all_sites)} sites; {len(failed)} failed.")
    for attempt in failed:
        note(f"  {attempt.id}: {attempt.error}")
    raise typer.Exit(bool(failed))


def _run_one(site: str, store: str | None) -> int:
    from leadscrawl.scheduling.job import crawl_if_due

    with opened(store, create=True) as (records, config):
        result = crawl_if_due(records, config, site)
    if result is None:
        note(f"{site} is not due, or is being crawled.")
        return 0
    from leadscrawl.cli.crawl_summary import exit_code, print_summary

    print_summary(result)
    return exit_code([result])


def worker(
    at_once: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Sites.  [default: schedule.at_once]")
    ] = None,
    store: StoreOption = None,
) -> None:
    """Crawl the sites that 'run --fleet' hands out."""
    from leadscrawl.scheduling.fleet import work
    from leadscrawl.scheduling.workers import Jobs

    # Opened to be sure of it, and to deliver the records that wait on this machine.
    with opened(store, create=True) as (records, config):
        note(f"Working for the store {records.location}")
    work(config, Jobs(config.store.url, note), at_once or config.schedule.at_once)
