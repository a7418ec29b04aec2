"""Deliver each stored alert to each of its receivers, at least once."""

import logging
from dataclasses import dataclass, replace
from datetime import timedelta

from leadscrawl import clock
from leadscrawl.alerts.senders import DeliveryError, RefusedError, send
from leadscrawl.config.alerts import FileReceiver, Receiver
from leadscrawl.config.project import Config
from leadscrawl.records.alerts import Alert, Channel
from leadscrawl.store.interface import Store
from leadscrawl.store.leases import SiteLease
from leadscrawl.store.locks import wait_for_turn
from leadscrawl.store.query import Is

logger = logging.getLogger(__name__)

MAX_DIGEST = 1000  # alerts in one message
PROMPT_RETRIES = 2  # then a receiver is left alone for a while, so that crawls do not wait for it
FIRST_PAUSE = timedelta(minutes=1)
MAX_DOUBLINGS = 6  # of the pause, which so stays near an hour
_JOB = "the outbox"


@dataclass(frozen=True, slots=True)
class Outcome:
    receiver: str
    sent: int
    waiting: int
    problem: str | None


def deliver(store: Store, config: Config, *, now: bool = False) -> list[Outcome]:
    """Send what is waiting. A receiver that fails is logged, and keeps its alerts for next time.

    `now` waits neither for a digest's time nor for the pause after failures.
    """
    if not config.alerts.receivers:
        return []
    with wait_for_turn(store, _JOB) as turn:
        return [_serve(store, receiver, turn, now) for receiver in config.alerts.receivers]


def discard(store: Store, receiver: str) -> int:
    """Give up on what is waiting for a receiver. The alerts themselves stay."""
    with wait_for_turn(store, _JOB):
        waiting = _waiting(store, receiver)
        store.put(_without(alert, receiver) for alert in waiting)
    return len(waiting)


def _serve(store: Store, receiver: Receiver, turn: SiteLease, now: bool) -> Outcome:
    name = receiver.name
    channel = store.get(Channel, name) or Channel(id=name)
    if not (now or _is_due(receiver, channel)):
        waiting = store.count(Alert, [Is("waiting_for", name)])
        return Outcome(name, 0, waiting, channel.problem if waiting else None)
    alerts = _waiting(store, name)
    size = MAX_DIGEST if receiver.digest or isinstance(receiver, FileReceiver) else 1
    sent, problem = 0, None
    for start in range(0, len(alerts), size):
        turn.check()
        batch = alerts[start : start + size]
        try:
            send(receiver, batch)
        except DeliveryError as error:
            problem = str(error)
            if isinstance(error, RefusedError):
                continue
            break
        sent += len(batch)
        channel = Channel(id=name, sent_at=clock.now())
        store.put([*(_without(alert, name) for alert in batch), channel])
    if problem:
        store.put([_failed(channel, problem)])
        logger.warning("Alerts for '%s' stay in the outbox: %s.", name, problem)
    return Outcome(name, sent, len(alerts) - sent, problem)


def _is_due(receiver: Receiver, channel: Channel) -> bool:
    if channel.problem:
        return not channel.retry_at or clock.now() >= channel.retry_at
    return not (
        receiver.every and channel.sent_at and clock.now() - channel.sent_at < receiver.every
    )


def _failed(channel: Channel, problem: str) -> Channel:
    doublings = min(channel.failures - PROMPT_RETRIES, MAX_DOUBLINGS)
    retry_at = clock.now() + FIRST_PAUSE * 2**doublings if doublings >= 0 else None
    return replace(channel, failures=channel.failures + 1, retry_at=retry_at, problem=problem)


def _waiting(store: Store, receiver: str) -> list[Alert]:
    return list(store.scan(Alert, [Is("waiting_for", receiver)], order=["time", "rule"]))


def _without(alert: Alert, receiver: str) -> Alert:
    return replace(alert, waiting_for=[name for name in alert.waiting_for if name != receiver])
