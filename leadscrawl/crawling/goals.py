"""What a crawl is for: the whole shop, the user's products, or a list of pages."""

from dataclasses import dataclass

from leadscrawl.config.project import Config
from leadscrawl.crawling.wanted import Wanted
from leadscrawl.decisions.keywords import watched
from leadscrawl.matching.catalogue import sought_products
from leadscrawl.records.facts import RunGoal
from leadscrawl.records.state import Site
from leadscrawl.store.interface import Store


@dataclass(frozen=True, slots=True)
class Goal:
    name: RunGoal
    wanted: Wanted


def choose_goal(store: Store, config: Config, site: str, chosen: RunGoal | None) -> Goal:
    """Unless the user has chosen, products are sought if there are any and the site may sell."""
    wanted = Wanted(watched(store, config), sought_products(store, config))
    known = store.get(Site, site)
    may_sell = not (known and known.category in ("news", "blog"))
    return Goal(chosen or ("products" if wanted and may_sell else "shop"), wanted)
