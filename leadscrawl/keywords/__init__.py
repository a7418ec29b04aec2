"""Watched keywords: where they are mentioned, how relevantly, and with what sentiment."""
