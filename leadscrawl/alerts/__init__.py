"""Alerts: `evaluation` checks the rules after each crawl, and `outbox` delivers what they found.

An alert is stored before it is sent, and reaches each of its receivers at least once.
"""
