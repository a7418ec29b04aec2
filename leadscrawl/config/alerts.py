"""Continuous queries, and who is told of their findings."""

from leadscrawl.config.section import Section


class AlertSettings(Section):
    """Rules and receivers."""
