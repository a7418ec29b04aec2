"""Find Chromium, and say how to start it."""

import os
import shutil
from pathlib import Path

from leadscrawl.errors import InputError

CHROMIUM_VARIABLE = "LEADSCRAWL_CHROMIUM"
MISSING_CHROMIUM = (
    "Chromium was not found. Install it (Debian: apt install chromium; macOS: brew install "
    f"--cask chromium), or give its path as crawl.chromium or in ${CHROMIUM_VARIABLE}."
)

# The browser reaches no network by itself: every name and address fails to resolve, and its
# pages get only what a route hands them. Blocking routes alone would miss beacons and sockets.
LAUNCH_FLAGS = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
    "--no-first-run",
    "--js-flags=--max-old-space-size=512",  # a leaking script crashes its page, not the machine
)

_NAMES = (
    "chromium-headless-shell",  # the same engine without windows, which makes a page cheaper
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)


def find_chromium(setting: str | None = None) -> str | None:
    """The path of the browser that the setting or the environment names, else of one on PATH."""
    if named := setting or os.environ.get(CHROMIUM_VARIABLE):
        if path := shutil.which(Path(named).expanduser()):
            return path
        raise InputError(
            f"There is no program {named}. Correct crawl.chromium or ${CHROMIUM_VARIABLE}."
        )
    return next(filter(None, map(shutil.which, _NAMES)), None)
