"""When the brief is mailed, to whom, and what it covers."""

from datetime import timedelta
from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, Field

from leadscrawl.config.alerts import AlertSettings, AppriseReceiver, Names, Span
from leadscrawl.config.section import Section

Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)


def _days(given: object) -> object:
    names = [given] if isinstance(given, str) else given
    if not isinstance(names, list | tuple):
        return names
    days = [str(name).lower() for name in names]
    return WEEKDAYS if days == ["daily"] else days


class BriefSettings(Section):
    to: Names = ()  # mail receivers; without any, `run` mails no brief
    days: Annotated[tuple[Weekday, ...], BeforeValidator(_days), Field(min_length=1)] = ("monday",)
    covers: Span = timedelta(days=7)
    # Where its readers reach `leadscrawl serve`, for the links to stored pages.
    dashboard: str | None = Field(None, pattern=r"^https?://\S+$")

    def check_receivers(self, alerts: AlertSettings) -> None:
        """Raises `ValueError` unless each of `to` is a receiver that can take files."""
        able = [one.name for one in alerts.receivers if isinstance(one, AppriseReceiver)]
        if unable := [name for name in self.to if name not in able]:
            raise ValueError(
                f"the brief goes to '{unable[0]}', but no receiver of the type \"apprise\" has "
                "that name"
            )
