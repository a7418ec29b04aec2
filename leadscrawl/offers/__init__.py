"""Offers over time: which product each observation is of, what to believe, and what changed."""
