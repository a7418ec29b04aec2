"""Sites, rules and the brief that were set up in the dashboard. The project file outranks them."""

from collections.abc import Mapping

from leadscrawl import clock
from leadscrawl.config.alerts import AlertSettings, AppriseReceiver, Rule
from leadscrawl.config.brief import BriefSettings
from leadscrawl.config.project import Config
from leadscrawl.config.section import Section
from leadscrawl.config.sites import SiteSettings
from leadscrawl.records.added import AddedSection, AddedSetting
from leadscrawl.records.base import record_id
from leadscrawl.store.interface import Store
from leadscrawl.store.query import Is


def add_settings(store: Store, section: AddedSection, named: Mapping[str, Section | None]) -> None:
    """Stores each under its name, in one step, in place of an earlier one of that name."""
    store.put(
        AddedSetting(
            id=record_id(section, name),
            section=section,
            name=name,
            time=clock.now(),
            definition=given and given.model_dump(mode="json", exclude_unset=True),
        )
        for name, given in named.items()
    )


def remove_setting(store: Store, section: AddedSection, name: str) -> None:
    """Forgets one, if it is there."""
    store.delete(AddedSetting, [Is("id", record_id(section, name))])


def added_settings(store: Store, section: AddedSection) -> dict[str, AddedSetting]:
    """Those of one section by name, the oldest first."""
    found = store.scan(AddedSetting, [Is("section", section)], order=["time", "name"])
    return {setting.name: setting for setting in found}


def with_added(store: Store, config: Config) -> Config:
    """The settings with the added sites, rules and brief, except where they have their own."""
    added = list(store.scan(AddedSetting, order=["time", "name"]))
    update: dict[str, object] = {}
    if sites := [
        one for one in added if one.section == "site" and one.name not in config.all_sites
    ]:
        update["sites"] = (*config.sites, *map(_site, sites))
    taken = {rule.name for rule in config.alerts.rules}
    if rules := [one for one in added if one.section == "rule" and one.name not in taken]:
        merged = (*config.alerts.rules, *(_rule(one, config) for one in rules))
        update["alerts"] = config.alerts.model_copy(update={"rules": merged})
    for one in added:
        if one.section == "brief" and config.brief == BriefSettings():
            update["brief"] = _brief(one, config)
    return config.model_copy(update=update) if update else config


def added_in_force(store: Store, config: Config, section: AddedSection) -> set[str]:
    """The names of the added ones that `with_added` gave these settings: the file has the rest."""
    rules = {rule.name: rule for rule in config.alerts.rules}

    def is_in_force(one: AddedSetting) -> bool:
        if section == "site":
            return config.all_sites.get(one.name) == _site(one)
        if section == "rule":
            return rules.get(one.name) == _rule(one, config)
        return config.brief == _brief(one, config)

    return {name for name, one in added_settings(store, section).items() if is_in_force(one)}


def _site(added: AddedSetting) -> SiteSettings:
    return SiteSettings.model_validate(added.definition)


def _brief(added: AddedSetting, config: Config) -> BriefSettings:
    able = [one.name for one in config.alerts.receivers if isinstance(one, AppriseReceiver)]
    to = [name for name in added.definition.get("to", ()) if name in able]
    return BriefSettings.model_validate(added.definition | {"to": to})


def _rule(added: AddedSetting, config: Config) -> Rule:
    """Without the receivers that have left the project file since."""
    definition, receivers = dict(added.definition), config.alerts.receivers
    if definition.get("to"):
        definition["to"] = [one.name for one in receivers if one.name in definition["to"]]
    return AlertSettings.model_validate({"rules": [definition], "receivers": receivers}).rules[0]
