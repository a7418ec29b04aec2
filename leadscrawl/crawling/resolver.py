"""Name resolution that knows `*.localhost`, which not every system's resolver does."""

from collections.abc import Sequence

from scrapy.resolver import CachingThreadedResolver
from twisted.internet.defer import Deferred, succeed


def is_localhost(host: str) -> bool:
    """RFC 6761 section 6.3 keeps these names for the loopback address."""
    return host.rstrip(".").rpartition(".")[2].lower() == "localhost"


class Resolver(CachingThreadedResolver):
    def getHostByName(self, name: str, timeout: Sequence[int] = ()) -> Deferred[str]:
        return succeed("127.0.0.1") if is_localhost(name) else super().getHostByName(name, timeout)
