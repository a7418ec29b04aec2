"""Many products from one answer: the tiles of a list page, and a platform's published list."""
