"""One run, from its snapshots to its alerts: crawled, imported from archives, or read again."""
