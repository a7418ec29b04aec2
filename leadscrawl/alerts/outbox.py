"""Deliver each stored alert to each of its receivers, at least once."""

import logging
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta

from leadscrawl import clock
from leadscrawl.alerts.senders import DeliveryError, RefusedError, UnexplainedError, batches, send
from leadscrawl.config.alerts import Receiver
from leadscrawl.config.project import Config
from leadscrawl.errors import BusyError
from leadscrawl.records.alerts import Alert, ReceiverState
from leadscrawl.store.interface import Store
from leadscrawl.store.leases import SiteLease, held_leases
from leadscrawl.store.locks import wait_for_turn
from leadscrawl.store.query import Is

logger = logging.getLogger(__name__)

PROMPT_RETRIES = 2  # then a receiver is left alone for a while, so that crawls do not wait for it
FIRST_PAUSE = timedelta(minutes=1)
MAX_DOUBLINGS = 6  # of the pause, which so stays near an hour
MAX_FAILURES_IN_A_ROW = 12  # in one delivery: enough to halve the largest digest to one alert
_JOB = "the outbox"
_HOLDING_DIGESTS = "the next digest"


@dataclass(frozen=True, slots=True)
class DeliveryOutcome:
    """How many alerts a receiver got, how many it still lacks, and why."""

    receiver: str
    sent: int
    waiting: int
    problem: str | None


class DigestHold:
    """Makes the digests of all processes wait, so that several crawls give one.

    It ends with its process. Whoever releases it calls `after_crawls`.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._lease: SiteLease | None = None

    def hold(self) -> None:
        """Begin to hold them, unless that has begun."""
        with suppress(BusyError):  # another process holds them, and will deliver them
            self._lease = self._lease or SiteLease(self._store, _HOLDING_DIGESTS)

    def release(self) -> None:
        """Let the next delivery send them."""
        if self._lease:
            self._lease.release()
        self._lease = None


def are_digests_held(store: Store) -> bool:
    """Whether some process has a `DigestHold`."""
    return bool(held_leases(store, [_HOLDING_DIGESTS]))


def deliver(store: Store, config: Config, *, now: bool = False) -> list[DeliveryOutcome]:
    """Send what is waiting. A receiver that fails is logged, and keeps its alerts for next time.

    `now` waits neither for a digest's time nor for the pause after failures.
    """
    if not config.alerts.receivers:
        return []
    with wait_for_turn(store, _JOB) as turn:
        return [_Delivery(store, one, turn).run(now) for one in config.alerts.receivers]


def discard(store: Store, receiver: str) -> int:
    """Give up on what is waiting for a receiver. The alerts themselves stay."""
    with wait_for_turn(store, _JOB):
        waiting = _waiting(store, receiver)
        store.put(_without(alert, receiver) for alert in waiting)
    return len(waiting)


class _Delivery:
    """One try at one receiver.

    A failure may be the receiver's or the message's. It is the message's if the receiver says so,
    or takes another. Such a digest is halved, and such an alert is sent apart from then on.
    """

    def __init__(self, store: Store, receiver: Receiver, turn: SiteLease) -> None:
        self._store, self._receiver, self._turn = store, receiver, turn
        self._alerts = _waiting(store, receiver.name)
        self._state = store.get(ReceiverState, receiver.name) or ReceiverState(id=receiver.name)
        waiting = {alert.id for alert in self._alerts}
        self._failed = [id for id in self._state.failed if id in waiting]
        self._refused = waiting.intersection(self._state.refused)
        self._suspicious = bool(self._failed)  # of its messages, once the receiver has taken one
        self._sent = 0
        self._problem: str | None = None

    def run(self, now: bool) -> DeliveryOutcome:
        name, state = self._receiver.name, self._state
        paused = not now and state.retry_at is not None and clock.now() < state.retry_at
        usual = [alert for alert in self._alerts if alert.id not in self._refused]
        # One alert that keeps failing does not show that the receiver is down.
        is_down = paused and len(self._failed) >= min(2, len(usual))
        queue: deque[list[Alert]] = deque()
        if usual and not is_down and (now or self._is_due()):
            queue += batches(self._receiver, usual)
            if self._failed and len(queue) == len(usual):
                queue.remove(first := [self._trial(usual)])
                queue.appendleft(first)
        if not paused:
            queue += ([alert] for alert in self._alerts if alert.id in self._refused)
        self._send(queue)
        if self._problem:
            self._record_failure()
            logger.warning("Alerts for '%s' stay in the outbox: %s.", name, self._problem)
        elif self._sent and not self._refused:
            self._store.put([ReceiverState(id=name, sent_at=self._state.sent_at)])
        waiting = len(self._alerts) - self._sent
        problem = self._problem or (state.problem if self._failed or self._refused else None)
        return DeliveryOutcome(name, self._sent, waiting, problem)

    def _is_due(self) -> bool:
        receiver, sent_at = self._receiver, self._state.sent_at
        if receiver.digest and are_digests_held(self._store):
            return False
        early = receiver.every and sent_at and clock.now() - sent_at < receiver.every
        return bool(self._failed) or not early

    def _trial(self, alerts: list[Alert]) -> Alert:
        """The alert that is least likely to be at fault."""
        places = {id: place for place, id in enumerate(self._failed)}
        return min(alerts, key=lambda alert: places.get(alert.id, -1))

    def _send(self, queue: deque[list[Alert]]) -> None:
        in_a_row = 0
        while queue and in_a_row < MAX_FAILURES_IN_A_ROW:
            self._turn.check()
            batch = queue.popleft()
            try:
                send(self._receiver, batch)
            except DeliveryError as error:
                in_a_row += not isinstance(error, RefusedError)
                instead = self._after_failure(batch, error)
                if instead is None:
                    return
                queue.extendleft(reversed(instead))
            else:
                in_a_row = 0
                self._record_success(batch)
        if queue:
            self._problem = self._problem or "it stopped taking messages"

    def _after_failure(self, batch: list[Alert], error: DeliveryError) -> list[list[Alert]] | None:
        """What to send in the batch's place. None if the receiver seems to be down."""
        is_refused = isinstance(error, RefusedError) or (self._suspicious and self._sent > 0)
        if len(batch) > 1 and is_refused:
            return [batch[: len(batch) // 2], batch[len(batch) // 2 :]]
        trial = self._trial(batch)
        if len(batch) > 1 and (self._suspicious or isinstance(error, UnexplainedError)):
            self._suspicious = True
            return [[trial], [alert for alert in batch if alert is not trial]]
        self._problem = str(error)
        if trial.id in self._refused and not is_refused:
            return None
        self._failed = [id for id in self._failed if id != trial.id]
        if is_refused:
            self._refused.add(trial.id)
            return []
        self._failed.append(trial.id)
        return None

    def _record_success(self, batch: list[Alert]) -> None:
        self._sent += len(batch)
        ids = {alert.id for alert in batch}
        self._failed = [id for id in self._failed if id not in ids]
        self._refused -= ids
        self._state = replace(self._state, sent_at=clock.now(), failures=0, retry_at=None)
        self._store.put([*(_without(alert, self._state.id) for alert in batch), self._state])

    def _record_failure(self) -> None:
        failures = self._state.failures
        doublings = min(failures - PROMPT_RETRIES, MAX_DOUBLINGS)
        failing = ReceiverState(
            id=self._state.id,
            sent_at=self._state.sent_at,
            failures=failures + 1,
            retry_at=clock.now() + FIRST_PAUSE * 2**doublings if doublings >= 0 else None,
            problem=self._problem,
            failed=self._failed,
            refused=sorted(self._refused),
        )
        self._store.put([failing])


def _waiting(store: Store, receiver: str) -> list[Alert]:
    return list(store.scan(Alert, [Is("waiting_for", receiver)], order=["time", "rule"]))


def _without(alert: Alert, receiver: str) -> Alert:
    return replace(alert, waiting_for=[name for name in alert.waiting_for if name != receiver])
