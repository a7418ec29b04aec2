"""`alerts`: what the rules found, and its delivery."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from leadscrawl.cli.options import JsonOption, StoreOption, opened
from leadscrawl.cli.terminal import note, print_json, print_table, say
from leadscrawl.errors import InputError

if TYPE_CHECKING:
    from leadscrawl.records.alerts import Alert

Since = Annotated[str | None, typer.Option(help="A day (2025-03-31) or a span before now (7d).")]
Until = Annotated[str | None, typer.Option(help="The last day, or a span before now.")]
_SHORT_ID = 8
_OFFER_COLUMNS = (
    "site", "seller", "variant", "old_price", "price", "reference", "currency", "percent",
)  # fmt: skip


def register(app: typer.Typer) -> None:
    group = typer.Typer(no_args_is_help=True, help="List, deliver and try out alerts.")
    group.command("list")(list_alerts)
    group.command("show")(show_alert)
    group.command("deliver")(deliver_alerts)
    group.command("try")(try_out)
    group.command("test")(send_trial)
    group.command("discard")(discard_alerts)
    app.add_typer(group, name="alerts")


def list_alerts(
    rule: Annotated[str | None, typer.Option(help="Only this rule's.")] = None,
    since: Since = None,
    limit: Annotated[int, typer.Option(min=1, help="The most to show.")] = 100,
    as_json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    """Show the alerts, the newest first, and who has yet to get them."""
    from leadscrawl.records.alerts import Alert
    from leadscrawl.reports.filters import Filters
    from leadscrawl.store.query import Between, Condition, Is

    where: list[Condition] = [Is("rule", rule)] if rule else []
    where += [Between("time", Filters.parse(since=since).since)] if since else []
    with opened(store) as (records, _):
        _show(records.scan(Alert, where, order=["-time", "rule"], limit=limit), as_json)
        if (total := records.count(Alert, where)) > limit:
            note(f"These are {limit} of {total}. --limit shows more.")


def show_alert(
    id: Annotated[str, typer.Argument(help="As 'alerts list' gives it.")], store: StoreOption = None
) -> None:
    """Show one alert in full, with each variant and seller behind it."""
    from leadscrawl.records.alerts import Alert
    from leadscrawl.store.query import Between

    with opened(store) as (records, _):
        found = list(records.scan(Alert, [Between("id", id, f"{id}~")], limit=2))
    if len(found) != 1:
        many = "More than one alert has" if found else "No alert has"
        raise InputError(f"{many} the id {id}. See: leadscrawl alerts list --json")
    (alert,) = found
    say(f"{alert.title}\n{alert.message}\nRule: {alert.rule}, {alert.time:%Y-%m-%d %H:%M} UTC")
    details = alert.details or {}
    if offers := details.get("offers") or details.get("changes"):
        names = [name for name in _OFFER_COLUMNS if any(one.get(name) for one in offers)]
        say()
        print_table(
            [name.replace("_", " ") for name in names],
            ([one.get(name) for name in names] for one in offers),
        )


def deliver_alerts(
    now: Annotated[bool, typer.Option("--now", help="Wait for no digest time or pause.")] = False,
    store: StoreOption = None,
) -> None:
    """Send the alerts that are waiting. Exits with 1 if a receiver fails."""
    from leadscrawl.alerts.evaluation import check_rules
    from leadscrawl.alerts.outbox import deliver

    with opened(store) as (records, config):
        if not config.alerts.receivers:
            raise InputError("The project file has no receiver. Add one: [[alerts.receivers]].")
        check_rules(records, config)
        outcomes = deliver(records, config, now=now)
    rows = [(one.receiver, one.sent, one.waiting, one.problem) for one in outcomes]
    print_table(["receiver", "sent", "waiting", "problem"], rows)
    if any(outcome.problem for outcome in outcomes):
        raise typer.Exit(1)


def try_out(
    rule: Annotated[str, typer.Argument(help="The name of a rule in the project file.")],
    since: Since = None,
    until: Until = None,
    as_json: JsonOption = False,
    store: StoreOption = None,
) -> None:
    """Show what a rule would have said over the stored history. Sends nothing."""
    from leadscrawl.alerts.evaluation import try_rule

    with opened(store) as (records, config):
        _show(try_rule(records, config, rule, since, until), as_json)


def send_trial(
    receiver: Annotated[str, typer.Argument(help="A receiver's name in the project file.")],
) -> None:
    """Send a receiver a trial message. Nothing is stored."""
    from leadscrawl.alerts.senders import send_trial
    from leadscrawl.config.project import load_config

    send_trial(load_config().alerts.receiver(receiver))
    note(f"'{receiver}' took the trial message.")


def discard_alerts(
    receiver: Annotated[str, typer.Argument(help="A receiver's name.")], store: StoreOption = None
) -> None:
    """Stop trying to send a receiver the alerts that are waiting for it."""
    from leadscrawl.alerts.outbox import discard

    with opened(store) as (records, _):
        note(f"Alerts taken out of the outbox of '{receiver}': {discard(records, receiver)}.")


def _show(alerts: Iterable["Alert"], as_lines: bool) -> None:
    from leadscrawl.alerts.senders import as_json

    if as_lines:
        for alert in alerts:
            print_json(as_json(alert) | {"waiting_for": alert.waiting_for})
    elif rows := [(a.id[:_SHORT_ID], a.time, a.rule, a.title, a.waiting_for) for a in alerts]:
        print_table(["id", "time", "rule", "alert", "waiting for"], rows)
    else:
        note("No alerts.")
