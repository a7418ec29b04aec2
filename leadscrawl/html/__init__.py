"""A page, parsed once, and what every algorithm wants to know of it."""
