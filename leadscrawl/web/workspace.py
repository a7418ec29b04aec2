"""What a dashboard that may change things has besides its store."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass

from leadscrawl.config.comparing import CompareSettings
from leadscrawl.errors import InputError
from leadscrawl.scheduling.background import ChildProcess

KEPT_UPLOADS = 5  # readings of files that can still be changed; the files lie in memory


@dataclass(frozen=True)
class Upload:
    """A file from the browser. Its name is only ever shown, and is never a path."""

    name: str
    data: bytes
    settings: CompareSettings  # how the user wants it read


class Workspace:
    """The owner's leave to make changes, and the processes that carry out the long ones."""

    def __init__(
        self, store_url: str, report: Callable[[str], None], *, allow_private: bool = False
    ) -> None:
        """`report` gets the processes' output. `allow_private` is for the sites that are added."""
        self.allow_private = allow_private
        self.form_key = secrets.token_urlsafe(32)  # in each form; no other origin can read it
        self.scheduler = ChildProcess("crawl", store_url, report)
        self.rereader = ChildProcess("reread", store_url, report)
        self._uploads: dict[str, Upload] = {}

    def keep_upload(self, upload: Upload) -> str:
        """Keeps it until a few more have come, and gives the id under which it is found."""
        id = secrets.token_urlsafe(9)
        self._uploads = dict([*self._uploads.items(), (id, upload)][-KEPT_UPLOADS:])
        return id

    def upload(self, id: str) -> Upload:
        """Raises InputError if it is no longer kept."""
        if found := self._uploads.get(id):
            return found
        raise InputError("That upload is no longer kept. Choose the file again.")

    def settings_changed(self) -> None:
        """Has the scheduler, if it runs, take up the stored settings at once."""
        if self.scheduler.is_running and not self.scheduler.is_stopping:
            self.scheduler.wake()

    def close(self) -> None:
        """Stops its processes, and waits until they have stored what they had read."""
        for wait in (False, True):
            self.scheduler.stop(wait=wait)
            self.rereader.stop(wait=wait)
