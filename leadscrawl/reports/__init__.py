"""Answers from stored records. A report is written once, for both stores.

It takes a `Scope` (the store, seen through filters) and `Options`, and gives a `Result`, which
`formats` writes. `registry` names them all.
"""
