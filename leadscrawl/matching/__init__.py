"""Find the same product in other shops, and in the user's catalogue.

Listings, the catalogue and the user's verdicts go in. Out come each listing's `match`, the
listings of each catalogue row, and suggestions for the user to settle. Nothing here reads a page.
"""
