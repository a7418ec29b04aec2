"""What prices are compared with."""

from leadscrawl.config.section import Section


class CompareSettings(Section):
    catalogue: str | None = None  # a CSV or XLSX file with reference prices
