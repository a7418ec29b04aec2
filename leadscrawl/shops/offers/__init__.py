"""A product's offers: its variants and its sellers, from the markup and from the visible page."""
