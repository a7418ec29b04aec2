"""`scrapy crawl` with a progress bar, a summary, and a non-zero exit when the crawl fails."""

import argparse

from scrapy.commands import crawl
from scrapy.crawler import AsyncCrawlerProcess


class Command(crawl.Command):
    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        assert self.settings is not None
        if _is_ours(args):
            level = "INFO" if self.settings["LOG_FILE"] else "WARNING"
            self.settings.set("LOG_LEVEL", level, priority="command")
            self.settings.set("LEADSCRAWL_SUMMARY", True, priority="command")

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        from leadscrawl.cli.crawl_summary import exit_code, print_summary
        from leadscrawl.cli.terminal import note
        from leadscrawl.scheduling.progress import show_progress
        from leadscrawl.scheduling.runner import result_of

        process = self.crawler_process
        if not (_is_ours(args) and isinstance(process, AsyncCrawlerProcess)):
            super().run(args, opts)
            return
        crawler = process.create_crawler(args[0])
        task = process.crawl(crawler, **opts.spargs)
        with show_progress(process):
            process.start()
        result = result_of(crawler, task)
        for site in getattr(crawler.spider, "retrained", ()):
            note(f"{site.site}: {site.outcome}")
        print_summary(result)
        self.exitcode = exit_code([result])


def _is_ours(args: list[str]) -> bool:
    return args in (["site"], ["retrain"])
