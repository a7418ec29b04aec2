"""Downloader middlewares. Every request of the `site` spider passes them, a browser's too."""
