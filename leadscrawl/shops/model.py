"""What was learned about a shop's product pages."""

from collections.abc import Mapping, Sequence

from leadscrawl.records.learned import Learned
from leadscrawl.wrappers.model import Field, Match

# The role of a field that holds amounts which, page after page, are not the price.
NOT_PRICE = "not_price"
# The role of the name's field where all pages have one title, which therefore cannot confirm it.
UNTITLED_NAME = "untitled_name"

Roles = Mapping[str, Sequence[Field]]


class ShopModel(Learned):
    """The shop's usual currency, and which wrapper fields hold a product's values."""

    currency: str | None = None
    roles: dict[str, dict[str, list[str]]] = {}  # template id: role: field ids, best first

    def fields_by_role(self, match: Match | None) -> Roles:
        """The page's fields for each role of its template. A role may have none on this page."""
        roles = self.roles.get(match.template.id, {}) if match else {}
        by_id: dict[str, list[Field]] = {id_: [] for ids in roles.values() for id_ in ids}
        for field in match.fields if match and roles else []:
            if field.id in by_id and field.texts:
                by_id[field.id].append(field)
        return {role: [field for id_ in ids for field in by_id[id_]] for role, ids in roles.items()}
