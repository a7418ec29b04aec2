"""Every stored record."""

from leadscrawl.records import answers, facts, ranks, readings, state
from leadscrawl.records.base import Record

TABLES: tuple[type[Record], ...] = (
    *facts.TABLES,
    *readings.TABLES,
    *state.TABLES,
    *answers.TABLES,
    *ranks.TABLES,
)
