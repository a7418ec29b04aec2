"""What was learned about a shop's product pages."""

from leadscrawl.records.learned import Learned


class ShopModel(Learned):
    currency: str | None = None
    roles: dict[str, dict[str, list[str]]] = {}  # template id: role: field ids, best first
