"""This project's Scrapy settings. The add-on brings the rest."""

BOT_NAME = "leadscrawl"
ADDONS = {"leadscrawl.addon.Addon": 100}
SPIDER_MODULES = ["leadscrawl.spiders"]  # `scrapy list`, and so Scrapyd, does not ask add-ons
COMMANDS_MODULE = "leadscrawl.cli.scrapy_commands"

TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
FEED_EXPORT_ENCODING = "utf-8"
