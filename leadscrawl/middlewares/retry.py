"""Retries, without those that only cost time."""

from scrapy import Request, Spider
from scrapy.downloadermiddlewares import retry
from scrapy.exceptions import DownloadTimeoutError
from scrapy.http import Response

from leadscrawl.crawling.failures import is_certificate_failure


class RetryMiddleware(retry.RetryMiddleware):
    def process_exception(
        self, request: Request, exception: Exception, spider: Spider | None = None
    ) -> Request | Response | None:
        if is_certificate_failure(exception):
            return None
        if isinstance(exception, DownloadTimeoutError) and request.meta.get("retry_times"):
            return None  # each try at a dripping server takes the whole timeout
        return super().process_exception(request, exception)
