"""Errors that a user can act on. Each message names the cause and the mend."""


class LeadscrawlError(Exception):
    """Shown to the user as one message, without a traceback."""


class InputError(LeadscrawlError):
    """A file, setting or argument cannot be used as it is."""


class LimitError(InputError):
    """Input is past one of the stated limits."""


class StoreError(LeadscrawlError):
    """The store cannot be opened, read or written."""


class BusyError(LeadscrawlError):
    """Another process is working on the site."""


class CrawlError(LeadscrawlError):
    """A site is unreachable, forbidden or yields nothing."""


class MissingExtraError(LeadscrawlError):
    """A feature needs an optional dependency that is not installed."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(
            f"{feature} needs the '{extra}' extra. "
            f"In the project's folder, run: pip install '.[{extra}]'"
        )
