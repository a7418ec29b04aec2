"""Kibana's data views and dashboards, generated from the records' schema."""
