"""Crawl what is due: on this machine, or on a fleet of workers."""
