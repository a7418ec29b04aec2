"""Answers from stored records. A report is written once, for both stores."""
