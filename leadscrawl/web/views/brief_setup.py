"""Try the brief, and say when and to whom it is mailed."""

from leadscrawl.alerts.brief_mail import mail_brief
from leadscrawl.alerts.senders import DeliveryError
from leadscrawl.config.alerts import AppriseReceiver
from leadscrawl.config.brief import WEEKDAYS, BriefSettings
from leadscrawl.decisions.added import add_settings, added_in_force
from leadscrawl.errors import InputError
from leadscrawl.reports.brief import Brief, compile_brief
from leadscrawl.reports.filters import Filters
from leadscrawl.reports.scope import Scope
from leadscrawl.web import wording
from leadscrawl.web.controls import Button, Done, Field, Posted, validated
from leadscrawl.web.panels import Facts, Form, KeyFigure, Panel, View, ViewLink
from leadscrawl.web.view_request import ViewRequest

PATH = "/setup/brief"
DOWNLOAD = "/brief"  # with the ending of either file


def current_brief(ask: ViewRequest) -> Brief:
    """The brief as it would be mailed now."""
    return compile_brief(Scope(ask.store, Filters(), ask.config))


def brief_page(ask: ViewRequest) -> View:
    """What the brief says now, its two files, and its schedule."""
    brief = current_brief(ask)
    files = [ViewLink("Workbook", f"{DOWNLOAD}.xlsx"), ViewLink("Page", f"{DOWNLOAD}.html")]
    now = Facts(
        id="brief",
        title=brief.title,
        about="Download it as a workbook, or as one page that needs no other file.",
        switches=[files],
        figures=[KeyFigure(what, count) for what, count in brief.headlines.items()],
    )
    return View(title="Set up", panels=[now, _schedule(ask)])


def save_brief_schedule(ask: ViewRequest, posted: Posted) -> Done:
    """Stores the schedule, unless the project file has one."""
    if _is_fixed(ask):
        raise InputError("The project file sets the brief. Change it there.")
    settings = _posted(ask, posted)
    add_settings(ask.store, "brief", {"brief": settings})
    ask.work.settings_changed()
    return Done("The brief is mailed on those days." if settings.to else "No brief is mailed.")


def mail_brief_now(ask: ViewRequest, posted: Posted) -> Done:
    """Mails it to the posted receivers, or else to the project file's."""
    settings = ask.config.brief if _is_fixed(ask) else _posted(ask, posted)
    if not settings.to:
        raise InputError("Tick who is to get it.")
    config = ask.config.model_copy(update={"brief": settings})
    brief = compile_brief(Scope(ask.store, Filters(), config))
    for name in settings.to:
        try:
            mail_brief(brief, config, name)
        except DeliveryError as error:
            raise InputError(str(error)) from None
    return Done(f"Mailed the brief to {', '.join(settings.to)}.")


def _is_fixed(ask: ViewRequest) -> bool:
    is_set = ask.config.brief != BriefSettings()
    return is_set and not added_in_force(ask.store, ask.config, "brief")


def _posted(ask: ViewRequest, posted: Posted) -> BriefSettings:
    if not (days := posted.several("days")):
        raise InputError("Tick at least one day.")
    given = {"to": posted.values.getlist("to"), "days": days, "covers": posted.one("covers")}
    settings = validated(BriefSettings, given)
    try:
        settings.check_receivers(ask.config.alerts)
    except ValueError:
        raise InputError("That receiver has left the project file. Load this page again.") from None
    return settings


def _schedule(ask: ViewRequest) -> Panel:
    settings, mail_now = ask.config.brief, Button("Mail it now", "mail-brief")
    able = [one.name for one in ask.config.alerts.receivers if isinstance(one, AppriseReceiver)]
    if not able:
        need = "A mail account has a password, so it is named in the project file, as a receiver."
        return Facts(id="schedule", title="By mail", figures=[KeyFigure("Not set up", need)])
    if _is_fixed(ask):
        figures = [
            KeyFigure("Send to", ", ".join(settings.to) or "nobody"),
            KeyFigure("On", ", ".join(day.capitalize() for day in settings.days)),
            KeyFigure("Events of the last", wording.span(settings.covers)),
        ]
        about, buttons = "Set by the project file.", [mail_now] * bool(settings.to)
        return Facts(id="schedule", title="By mail", about=about, figures=figures, buttons=buttons)
    return Form(
        id="schedule",
        title="By mail",
        about="It is sent after that day's crawls, while crawling is on.",
        fields=[
            Field("to", "Send to", settings.to, "ticks", {name: name for name in able}),
            Field("days", "On", settings.days, "ticks", {d: d.capitalize() for d in WEEKDAYS}),
            Field("covers", "Events of the last", wording.span(settings.covers)),
        ],
        submits=[Button("Save", "save-brief", look="primary"), mail_now],
    )
