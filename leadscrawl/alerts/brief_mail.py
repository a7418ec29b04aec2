"""Mail the brief on its days, once to each receiver."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

from leadscrawl import clock
from leadscrawl.alerts.senders import DeliveryError, notify
from leadscrawl.config.alerts import AppriseReceiver
from leadscrawl.config.brief import WEEKDAYS
from leadscrawl.config.project import Config
from leadscrawl.errors import InputError
from leadscrawl.records.alerts import ReceiverState
from leadscrawl.reports.brief import Brief, compile_brief
from leadscrawl.reports.brief_files import save_brief
from leadscrawl.reports.filters import Filters
from leadscrawl.reports.scope import Scope
from leadscrawl.store.interface import Store
from leadscrawl.store.locks import wait_for_turn


def mail_due_briefs(store: Store, config: Config) -> Iterator[str]:
    """To each receiver that has had none since the latest of the brief's days began.

    So a day that was missed is made up for, and so is a failure. Yields what happened.
    """
    if not config.brief.to:
        return
    with wait_for_turn(store, "the brief"):
        due = [name for name in config.brief.to if _is_due(store, config, name)]
        if not due:
            return
        try:
            brief = compile_brief(Scope(store, Filters(), config))
        except InputError as error:  # such as a catalogue that was moved
            yield f"The brief was not made. {error}"
            return
        for name in due:
            try:
                mail_brief(brief, config, name)
            except (DeliveryError, InputError) as error:
                yield f"{error} The next run tries again."
            else:
                store.put([ReceiverState(id=_state_id(name), sent_at=clock.now())])
                yield f"Mailed the brief to '{name}'."


def mail_brief(brief: Brief, config: Config, name: str, files: Sequence[Path] = ()) -> None:
    """Its headlines as text, with its two files attached. Raises `DeliveryError`."""
    receiver = config.alerts.receiver(name)
    if not isinstance(receiver, AppriseReceiver):
        raise InputError(f"'{name}' takes no files. Name a receiver of the type \"apprise\".")
    lines = [f"{what}: {count:,}" for what, count in brief.headlines.items()]
    body = "\n".join([*lines, "", "The page and the workbook are attached."])
    with TemporaryDirectory() as folder:
        try:
            attached = files or save_brief(brief, Path(folder), config)
            notify(receiver, f"leadscrawl: {brief.title}", body, attached)
        except DeliveryError as error:
            raise DeliveryError(f"The brief was not mailed to '{name}': {error}.") from None


def _is_due(store: Store, config: Config, name: str) -> bool:
    def day(time: datetime) -> date:
        return time.astimezone(ZoneInfo(config.schedule.timezone)).date()

    week = (day(clock.now()) - timedelta(days=back) for back in range(len(WEEKDAYS)))
    latest = next(one for one in week if WEEKDAYS[one.weekday()] in config.brief.days)
    state = store.get(ReceiverState, _state_id(name))
    # One that was dated ahead by a wrong clock must not silence those until then.
    return not (state and state.sent_at and latest <= day(state.sent_at) <= day(clock.now()))


def _state_id(name: str) -> str:
    return f"the brief to {name}"
