"""The dashboard: read-only pages and JSON routes over the reports."""
