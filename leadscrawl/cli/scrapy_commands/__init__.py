"""Commands that replace Scrapy's own, through its `COMMANDS_MODULE` setting."""
