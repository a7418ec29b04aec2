"""The documented SQL views, for BI tools."""

VIEWS: dict[str, str] = {}  # name: its SELECT
