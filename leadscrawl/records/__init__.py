"""Every stored record."""

from leadscrawl.records import (
    added,
    addresses,
    alerts,
    catalogue,
    facts,
    feeds,
    matches,
    mentions,
    offers,
    projects,
    ranks,
    readings,
    state,
)
from leadscrawl.records.base import Record

TABLES: tuple[type[Record], ...] = (
    *facts.TABLES,
    *readings.TABLES,
    *state.TABLES,
    *mentions.TABLES,
    *addresses.TABLES,
    *offers.TABLES,
    *matches.TABLES,
    *catalogue.TABLES,
    *alerts.TABLES,
    *ranks.TABLES,
    *added.TABLES,
    *projects.TABLES,
    *feeds.TABLES,
)
