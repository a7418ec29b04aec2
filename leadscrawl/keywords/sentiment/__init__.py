"""Sentiment toward a target in a sentence."""
