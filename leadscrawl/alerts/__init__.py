"""Continuous queries: rules over arriving records, and the outbox that delivers findings."""
