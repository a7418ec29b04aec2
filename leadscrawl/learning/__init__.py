"""Learn a site model from pages, and judge it on pages that it did not learn from."""
