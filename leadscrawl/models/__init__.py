"""Learn a site's model from its stored pages, validate it, and promote it."""
