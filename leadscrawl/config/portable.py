"""Settings as a store keeps them: without secrets, and usable from any folder or machine."""

import os
import re
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from leadscrawl.config.paths import anchor_paths
from leadscrawl.config.project import Config
from leadscrawl.errors import InputError

RECEIVER_VARIABLE = "LEADSCRAWL_RECEIVER_URL"  # with the receiver's number, stands in for its `url`

_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")
_PRIVATE = ("headers", "cookies", "broker", "chromium")  # may be secret, or are one machine's
# Without these files a command does less, and changes nothing that is stored.
_OPTIONAL_FILES = (("site_list",), ("pages",), ("compare", "catalogue"), ("compare", "rates_file"))


def portable(config: Config) -> dict[str, Any]:
    """The settings that were given, as JSON, with absolute paths."""
    given = anchor_paths(config, Path.cwd()).model_dump(mode="json", exclude_unset=True)
    given["store"] = {"keep_bodies_days": config.store.keep_bodies_days}
    for section in (given.get("crawl", {}), given.get("schedule", {}), *given.get("sites", [])):
        for name in _PRIVATE:
            section.pop(name, None)
    for number, receiver in enumerate(given.get("alerts", {}).get("receivers", []), 1):
        if receiver.pop("url", None):  # so its alerts wait until the project delivers them
            receiver["url_env"] = f"{RECEIVER_VARIABLE}_{number}"
    cleaned: dict[str, Any] = _without_credentials(given)
    return cleaned


def restored(settings: dict[str, Any]) -> Config:
    """The reverse of `portable`. Optional files that this machine lacks are left out."""
    for *sections, name in _OPTIONAL_FILES:
        holder = settings.get(sections[0], {}) if sections else settings
        if not os.access(holder.get(name) or "", os.R_OK):
            holder.pop(name, None)
    try:
        return Config.model_validate(settings)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(
            f"The setting {'.'.join(map(str, first['loc']))} that the store remembers cannot be "
            f"used ({first['msg']}). Run the command in the project's folder."
        ) from None


def _without_credentials(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_credentials(member) for name, member in value.items()}
    if isinstance(value, list):
        return [_without_credentials(member) for member in value]
    return _CREDENTIALS.sub("", value) if isinstance(value, str) else value
