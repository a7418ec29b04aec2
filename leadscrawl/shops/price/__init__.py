"""Decide which of a page's amounts is the price, in which currency, and what the others are."""
