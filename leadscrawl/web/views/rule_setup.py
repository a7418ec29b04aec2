"""Set up alert rules, and try them on the stored history."""

import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from itertools import islice
from typing import Any, get_args

from pydantic.fields import FieldInfo

from leadscrawl.alerts.evaluation import try_rule
from leadscrawl.config.alerts import AlertSettings, BaseRule, Rule
from leadscrawl.decisions.added import add_settings, added_in_force, remove_setting
from leadscrawl.errors import InputError
from leadscrawl.records.alerts import Alert
from leadscrawl.records.base import as_row, columns
from leadscrawl.records.mentions import Polarity
from leadscrawl.records.offers import ChangeKind
from leadscrawl.reports.filters import Filters
from leadscrawl.reports.result import Columns
from leadscrawl.store.query import Row
from leadscrawl.web import wording
from leadscrawl.web.controls import Button, Done, Field, Posted, validated
from leadscrawl.web.panels import EmptyState, Form, Panel, Table, View, ViewLink, rows_source
from leadscrawl.web.view_request import ViewRequest, link
from leadscrawl.web.views.alerts import behind
from leadscrawl.web.views.site_setup import DASHBOARD, PROJECT_FILE

PATH = "/setup/rules"
TRIED_DAYS = 14
MAX_TRIED = 100  # alerts; a rule that gives more is too wide to be read anyway

_MODELS: dict[str, type[BaseRule]] = {
    name: model
    for model in get_args(Rule)
    for name in get_args(model.model_fields["type"].annotation)
}
_TYPES = {
    "below_reference": "Below my price",
    "price_drop": "Price cut",
    "price_rise": "Price rise",
    "change": "Stock or listing",
    "wide_discount": "Price war",
    "new_mention": "New mention",
    "mention_surge": "Many mentions",
    "mentions_after_cut": "Talk after a cut",
    "poor_health": "A site fails",
}
_LABELS = {
    "more_than": "By more than, in percent",
    "shops": "In at least so many shops",
    "top": "Among so many top shops",
    "top_sites": "Among so many top sites",
    "factor": "Times the usual number",
    "at_least": "At least so many mentions",
    "against": "Usual in the time before",
    "min_relevance": "Relevance at least, from 0 to 1",
    "catalogue": "Only the products of my catalogue",
    "polarities": "Sentiment",
    "to": "Send to",
}
_LAST = ("keywords", "sites", "countries", "languages", "tags", "to")  # after a rule's own keys
_COLUMNS: Columns = dict.fromkeys(("rule", "kind", "settings", "set_by"), "keyword")


def rule_list(ask: ViewRequest) -> View:
    """A form for a rule of the URL's `type`, what it would have said, and all the rules."""
    kind = ask.chosen("type", [*_TYPES, *_MODELS.keys() - _TYPES.keys()])
    kinds = [
        ViewLink(_type_name(name), link(PATH, type=name), current=name == kind)
        for name in dict.fromkeys((*_TYPES, *_MODELS))
    ]
    panels: list[Panel] = [
        Form(
            id="rule",
            title="A new rule",
            about="Rules are checked after each crawl. Commas part several values.",
            switches=[kinds],
            fields=list(_fields(ask, kind)),
            submits=[
                Button(f"Try it on the last {TRIED_DAYS} days", "try-rule", {"type": kind}),
                Button("Save the rule", "save-rule", look="primary"),
            ],
        )
    ]
    if ask.one("tried"):
        named = next(
            (rule for rule in ask.config.alerts.rules if rule.name == ask.one("tried")), None
        )
        panels.append(_trial(ask, named or _rule(ask, ask.query)))
    fixed = {rule.name for rule in ask.config.alerts.rules} - added_in_force(
        ask.store, ask.config, "rule"
    )
    rows = [_row(rule, rule.name in fixed) for rule in ask.config.alerts.rules]
    table = Table(
        id="rules",
        title="Your rules",
        source=rows_source(_COLUMNS, rows),
        columns="rule kind settings set_by",
        macros={"kind": "text"},
        row_buttons=_buttons,
        empty=EmptyState("No rule yet", "Without one there are no alerts."),
    )
    return View(title="Set up", panels=[*panels, table])


def try_posted_rule(ask: ViewRequest, posted: Posted) -> Done:
    """Leads to the page that shows what the posted or the named rule would have said."""
    if name := posted.one("rule"):
        return Done(to=f"{link(PATH, tried=name)}#trial")
    given = {key: values for key, values in posted.values.lists() if not key.startswith("_")}
    _rule(ask, given)
    return Done(to=f"{link(PATH, **given, tried='*')}#trial")


def save_rule(ask: ViewRequest, posted: Posted) -> Done:
    """Stores a rule under a name that no other has."""
    rule = _rule(ask, posted.values.to_dict(flat=False))
    if any(other.name == rule.name for other in ask.config.alerts.rules):
        raise InputError(
            f"There is a rule named '{rule.name}' already. Give this one another name."
        )
    add_settings(ask.store, "rule", {rule.name: rule})
    ask.work.settings_changed()
    return Done(f"The rule '{rule.name}' is checked from the next crawl on.", PATH)


def remove_rule(ask: ViewRequest, posted: Posted) -> Done:
    """Forgets a rule that was saved here. Its alerts stay."""
    if (name := posted.one("rule")) not in added_in_force(ask.store, ask.config, "rule"):
        raise InputError(f"The rule '{name}' was not saved here. Look for it in the project file.")
    remove_setting(ask.store, "rule", name)
    ask.work.settings_changed()
    return Done(f"Removed the rule '{name}'. Its alerts stay.", PATH)


def _type_name(kind: str) -> str:
    return _TYPES.get(kind) or wording.term(kind)


def _label(key: str) -> str:
    return _LABELS.get(key) or wording.term(key)


def _ticks(ask: ViewRequest, key: str) -> dict[str, str] | None:
    if key == "to":
        return {receiver.name: receiver.name for receiver in ask.config.alerts.receivers}
    words = {"changes": ChangeKind, "polarities": Polarity}.get(key)
    return {word: wording.term(word) for word in get_args(words)} if words else None


def _fields(ask: ViewRequest, kind: str) -> Iterator[Field]:
    """One for each key that the project file takes for this type of rule."""
    keys = _MODELS[kind].model_fields
    for key in sorted(keys.keys() - {"type"}, key=lambda k: (k in _LAST, list(keys).index(k))):
        typed, ticks = ask.all(key), _ticks(ask, key)
        if ticks is not None:
            usual = () if ask.one("tried") == "*" else keys[key].default or list(ticks)
            yield from [Field(key, _label(key), typed or usual, "ticks", ticks)] * bool(ticks)
        elif keys[key].annotation is bool:
            yield Field(key, _label(key), typed, "tick")
        else:
            usual = _type_name(kind) if key == "name" else _typed(keys[key].default)
            yield Field(key, _label(key), typed or usual, placeholder="All" * (key in _LAST))


def _typed(value: object) -> str:
    if isinstance(value, timedelta):
        return wording.span(value)
    if isinstance(value, tuple):
        return ", ".join(value)
    return "" if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def _rule(ask: ViewRequest, values: Mapping[str, Sequence[str]]) -> Rule:
    kind = next(iter(values.get("type", ())), "")
    if kind not in _MODELS:
        raise InputError("Choose a kind of rule.")
    given: dict[str, Any] = {"name": _type_name(kind)}
    for key, field in _MODELS[kind].model_fields.items():
        if typed := [value.strip() for value in values.get(key, ()) if value.strip()]:
            given[key] = _value(key, field, typed)
    if receivers := ask.config.alerts.receivers:
        given.setdefault("to", [])  # no tick means nobody, and not everybody
    settings = validated(AlertSettings, {"rules": [given], "receivers": receivers}, _worded)
    Filters.parse(site=settings.rules[0].sites)
    return settings.rules[0]


def _value(key: str, field: FieldInfo, typed: list[str]) -> object:
    if key == "to":
        return typed
    if isinstance(field.default, tuple):
        return [part.strip() for value in typed for part in value.split(",") if part.strip()]
    if field.annotation is float:
        return typed[0].replace(",", ".").removesuffix("%").strip()
    return typed[0]


def _worded(mistake: str) -> str:
    """With the field's label in place of the project file's key."""
    named = re.sub(r"^rules\[1\]\.(\w+)\S*?(?=:? )", lambda key: f"“{_label(key[1])}”", mistake)
    return named.removeprefix("rules[1]: ")


def _trial(ask: ViewRequest, rule: Rule) -> Table:
    alerts = ask.config.alerts.model_copy(update={"rules": (rule,)})
    config = ask.config.model_copy(update={"alerts": alerts})
    empty = EmptyState("It would have said nothing")
    try:
        found = list(islice(try_rule(ask.store, config, rule.name, f"{TRIED_DAYS}d"), MAX_TRIED))
    except InputError as error:
        found, empty = [], EmptyState("It cannot be tried", str(error), icon="warning")
    rows = [as_row(alert) | {"opens": behind(as_row(alert) | {"id": None})} for alert in found]
    count = f"The first {MAX_TRIED}" if len(found) == MAX_TRIED else "All"
    return Table(
        id="trial",
        title=f"What '{rule.name}' would have said",
        about=f"{count} of its alerts in the last {TRIED_DAYS} days. None was sent or stored.",
        source=rows_source({**columns(Alert), "opens": "keyword"}, rows, "-time"),
        columns="",
        layout="alerts",
        size=5,
        empty=empty,
    )


def _row(rule: Rule, is_fixed: bool) -> Row:
    given = rule.model_dump(exclude_defaults=True, exclude={"name", "type"})
    words = (
        _label(key) if value is True else f"{_label(key)}: {_typed(value) or 'nobody'}"
        for key, value in given.items()
    )
    return {
        "rule": rule.name,
        "kind": _type_name(rule.type),
        "settings": "; ".join(words) or None,
        "set_by": PROJECT_FILE if is_fixed else DASHBOARD,
    }


def _buttons(row: Row) -> list[Button]:
    named = {"rule": row["rule"]}
    remove = [Button("Remove", "remove-rule", named, "quiet")] * (row["set_by"] == DASHBOARD)
    return [Button("Try", "try-rule", named, "quiet"), *remove]
