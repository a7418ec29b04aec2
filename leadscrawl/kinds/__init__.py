"""Decide what one page is: a product, a category, an article, a listing, or an obstacle."""
