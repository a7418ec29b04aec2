"""One module for each group of commands. Each has `register(app)`.

All of them are imported for `--help`, so they import the rest of leadscrawl inside functions.
"""
