"""Crawling a site with Scrapy: what to ask for next, and what to keep."""
